from django.urls import URLPattern, path

from feeds.views import archive, proxy
from feeds.views.reader import actions, article, lists, names, preferences, related, web_app


def _list(route: str, kind: str, name: str) -> list[URLPattern]:
    """A list's page, and below it what the scripts ask of that list."""
    parts = {
        "list": lists.list_pane,
        "rows": lists.more_rows,
        "pulse": lists.pulse,
        "mark-read": actions.mark_all_read,
        "fetch": actions.refresh,
    }
    page = path(route, lists.page, {"kind": kind}, name=name)
    return [page, *(path(route + part, view, {"kind": kind}) for part, view in parts.items())]


urlpatterns = [
    *_list("", "unread", "home"),
    path("entry/<id:key>/", article.article, name="entry"),
    path("entry/<id:key>/text", article.text, name="entry_text"),
    path("entry/<id:key>/awaited", article.awaited_text, name="awaited_text"),
    path("entry/<id:key>/related", related.related, name="entry_related"),
    path("entry/<id:key>/played", article.played, name="entry_played"),
    path("entry/<id:key>/labels", names.entry_labels, name="entry_labels"),
    path("entry/<id:key>/archive/<id:capture_id>", archive.picture, name="archived_picture"),
    path("icon/<id:key>", proxy.icon, name="icon"),
    path("image/<token>", proxy.image, name="image"),
    path("marks", actions.mark, name="marks"),
    path("marks/undo", actions.undo, name="undo_marks"),
    path("sidebar", lists.sidebar_pane, name="sidebar"),
    *_list("today/", "today", "today"),
    *_list("starred/", "starred", "starred"),
    *_list("all/", "all", "all"),
    *_list("feed/<id:key>/", "feed", "subscription"),
    *_list("folder/<id:key>/", "folder", "folder"),
    path("folder/<id:key>/collapse", actions.collapse_folder, name="collapse_folder"),
    *_list("label/<id:key>/", "label", "label"),
    *_list("search/", "search", "search"),
    path("folders/collapse", actions.collapse_folders, name="collapse_folders"),
    path("search/save", names.save_search, name="save_search"),
    path("search/<id:key>/forget", names.forget_search, name="forget_search"),
    path("preferences/", preferences.preferences, name="preferences"),
    path("preferences/one", preferences.prefer, name="prefer"),
    path("app.webmanifest", web_app.manifest, name="manifest"),
]
