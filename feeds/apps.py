from typing import TYPE_CHECKING, Any

from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.db.models.signals import post_migrate, post_save, pre_migrate

from scrapers.extensions import ExtensionError, verify

if TYPE_CHECKING:
    from feeds.models import User


class FeedsConfig(AppConfig):
    name = "feeds"

    def ready(self) -> None:
        from feeds.models.counting import start_counting, stop_counting
        from feeds.models.statistics import state_statistics

        try:
            verify()
        except ExtensionError as error:
            raise ImproperlyConfigured(str(error)) from None
        pre_migrate.connect(stop_counting, sender=self)
        post_migrate.connect(start_counting, sender=self)
        post_migrate.connect(state_statistics, sender=self)
        post_save.connect(_on_user_saved, sender=self.get_model("User"))
        # For an account that was made where the starter file was not set, or could not be read.
        user_logged_in.connect(_start_off)
        checks.register(_check_starter_file)


def _on_user_saved(instance: User, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw and settings.STARTER_OPML:
        _start_off(instance)


def _start_off(user: User, **kwargs: Any) -> None:
    # Late, here and below: the models are not loaded yet when this module is.
    from feeds.sources.starter import give_starter_feeds

    if user.awaits_starter_feeds:
        give_starter_feeds(user)


def _check_starter_file(**kwargs: Any) -> list[checks.Warning]:
    from feeds.sources.starter import starter_problems

    return [checks.Warning(problem, id="feeds.W001") for problem in starter_problems()]
