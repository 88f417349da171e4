from django.urls import path

from feeds.views.following import add, full_text, rules, settings, snapshots

urlpatterns = [
    path("add/", add.paste, name="add_feed"),
    path("add/<id:key>/", add.preview, name="preview"),
    path("add/<id:key>/page/", snapshots.progress, name="page_progress"),
    path("add/rules/<id:key>/", rules.edit_choice, name="choice_rules"),
    path("subscriptions/<id:key>/settings/", settings.edit, name="subscription_settings"),
    path("subscriptions/<id:key>/unsubscribe/", settings.unsubscribe, name="unsubscribe"),
    path("subscriptions/<id:key>/rules/", rules.edit_subscription, name="rule_editor"),
    path("subscriptions/<id:key>/rules/page/", rules.fetch_again, name="rule_editor_page"),
    path("subscriptions/<id:key>/rules/restore/<id:event_id>/", rules.restore, name="restore_rules"),
    path("subscriptions/<id:key>/article/", full_text.edit, name="article_selectors"),
    path("subscriptions/<id:key>/article/preview/", full_text.preview, name="article_preview"),
    path("snapshots/<id:key>/", snapshots.inert_page, name="snapshot"),
    path("snapshots/<id:key>/try/", snapshots.try_rules, name="try_rules"),
    path("snapshots/asset/<token>", snapshots.asset, name="snapshot_asset"),
]
