from typing import Any

from django.core.management import CommandParser

from feeds.management import base
from feeds.models import Queue
from slashfeed.processes.supervisor import supervise
from slashfeed.processes.workers import Workers


class Command(base.Command):
    help = "Runs the workers of one queue, and the scheduler."
    is_server = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)

    def handle(self, *args: Any, **options: Any) -> None:
        supervise([Workers(Queue(options["queue"]))])
