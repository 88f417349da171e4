from typing import Any

from django.apps import AppConfig
from django.core import checks

from slashfeed.environment import misspellings


class SlashFeedConfig(AppConfig):
    name = "slashfeed"

    def ready(self) -> None:
        # Late, because it loads models.
        from django_q.signals import post_execute_in_worker

        from slashfeed.logs import strip_failure

        post_execute_in_worker.connect(strip_failure)
        checks.register(_check_names)


def _check_names(**kwargs: Any) -> list[checks.Warning]:
    return [
        checks.Warning(f"{name} is not a setting. Did you mean {meant}?", id="slashfeed.W001")
        for name, meant in misspellings().items()
    ]
