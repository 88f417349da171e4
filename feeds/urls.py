from django.urls import include, path

urlpatterns = [
    path("", include("feeds.views.following.urls")),
    path("", include("feeds.views.reader.urls")),
    path("filters/", include("feeds.views.filters.urls")),
    path("", include("feeds.views.organise.urls")),
    path("notifications/", include("feeds.views.notifications.urls")),
    path("", include("feeds.views.apps.urls")),
    path("", include("feeds.api.urls")),
]
