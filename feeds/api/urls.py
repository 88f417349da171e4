from django.urls import include, path, re_path

from feeds.api.feeds_out import published_feed
from feeds.api.fever import fever

urlpatterns = [
    # A redirect to the form with a slash would lose what was posted.
    re_path(r"^fever/?$", fever),
    re_path(r"^out/(?P<secret>[-_0-9A-Za-z]+)\.(?P<kind>atom|json)$", published_feed, name="published_feed"),
    path("", include("feeds.api.google.urls")),
    path("", include("feeds.api.miniflux.urls")),
]
