from django.apps import AppConfig


class SlashFeedConfig(AppConfig):
    name = "slashfeed"

    def ready(self) -> None:
        # Late, because it loads models.
        from django_q.signals import post_execute_in_worker

        from slashfeed.logs import strip_failure

        post_execute_in_worker.connect(strip_failure)
