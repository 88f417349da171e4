from django.urls import path

from feeds.views.notifications import pages

urlpatterns = [
    path("", pages.overview, name="notifications"),
    path("new/", pages.edit, name="new_destination"),
    path("<id:key>/", pages.edit, name="edit_destination"),
    path("<id:key>/test/", pages.try_out, name="test_destination"),
    path("<id:key>/delete/", pages.delete, name="delete_destination"),
]
