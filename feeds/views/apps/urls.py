from django.urls import path

from feeds.views.apps import published, tokens

urlpatterns = [
    path("apps/", tokens.apps, name="apps"),
    path("apps/tokens/<id:key>/revoke/", tokens.revoke, name="revoke_token"),
    path("apps/published/", published.published, name="published"),
    path("apps/published/<id:key>/revoke/", published.revoke, name="revoke_published"),
]
