from django.urls import path

from feeds.views.filters import hidden, pages

urlpatterns = [
    path("", pages.overview, name="filters"),
    path("new/", pages.edit, name="new_filter"),
    path("preview/", pages.preview, name="filter_preview"),
    path("<id:key>/", pages.edit, name="edit_filter"),
    path("<id:key>/pause/", pages.pause, name="pause_filter"),
    path("<id:key>/delete/", pages.delete, name="delete_filter"),
    path("hidden/", hidden.entries, name="hidden_entries"),
    path("hidden/bring-back/", hidden.restore, name="bring_back"),
]
