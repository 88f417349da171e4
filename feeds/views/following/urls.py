from django.urls import path

from feeds.views.following import add, full_text, rules, settings, snapshots

urlpatterns = [
    path("add/", add.paste, name="add_feed"),
    path("add/<int:key>/", add.preview, name="preview"),
    path("add/<int:key>/page/", snapshots.progress, name="page_progress"),
    path("add/rules/<int:key>/", rules.edit_choice, name="choice_rules"),
    path("subscriptions/<int:key>/settings/", settings.edit, name="subscription_settings"),
    path("subscriptions/<int:key>/unsubscribe/", settings.unsubscribe, name="unsubscribe"),
    path("subscriptions/<int:key>/rules/", rules.edit_subscription, name="rule_editor"),
    path("subscriptions/<int:key>/rules/page/", rules.fetch_again, name="rule_editor_page"),
    path("subscriptions/<int:key>/rules/restore/<int:event_id>/", rules.restore, name="restore_rules"),
    path("subscriptions/<int:key>/article/", full_text.edit, name="article_selectors"),
    path("subscriptions/<int:key>/article/preview/", full_text.preview, name="article_preview"),
    path("snapshots/<int:key>/", snapshots.inert_page, name="snapshot"),
    path("snapshots/<int:key>/try/", snapshots.try_rules, name="try_rules"),
    path("snapshots/asset/<token>", snapshots.asset, name="snapshot_asset"),
]
