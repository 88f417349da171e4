from django.urls import include, path, re_path

from feeds.api.google import items, subscriptions, tags
from feeds.api.google.endpoint import client_login, endpoint, user_info, write_token

api = [
    path("token", endpoint(write_token)),
    path("user-info", endpoint(user_info)),
    path("subscription/list", endpoint(subscriptions.subscription_list)),
    path("subscription/quickadd", endpoint(subscriptions.quickadd)),
    path("subscription/edit", endpoint(subscriptions.edit)),
    path("subscription/import", endpoint(subscriptions.import_file, form=False)),
    path("subscription/export", endpoint(subscriptions.export_file)),
    path("tag/list", endpoint(tags.tag_list)),
    path("rename-tag", endpoint(tags.rename_tag)),
    path("disable-tag", endpoint(tags.disable_tag)),
    path("unread-count", endpoint(tags.unread_count)),
    path("stream/items/ids", endpoint(items.item_ids)),
    path("stream/items/contents", endpoint(items.item_contents)),
    re_path(r"^stream/contents/?$", endpoint(items.stream_contents)),
    path("stream/contents/<path:stream>", endpoint(items.stream_contents)),
    path("edit-tag", endpoint(items.edit_tag)),
    path("mark-all-as-read", endpoint(items.mark_all_as_read)),
]

urlpatterns = [
    path("accounts/ClientLogin", client_login),
    path("reader/api/0/", include(api)),
    path("reader/atom/<path:stream>", endpoint(items.atom)),
    path("reader/icon/<signed>", subscriptions.icon, name="app_icon"),
]
