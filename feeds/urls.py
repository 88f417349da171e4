from django.urls import include, path

urlpatterns = [
    path("", include("feeds.views.reader.urls")),
]
