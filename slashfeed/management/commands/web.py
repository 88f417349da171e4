from typing import Any

from django.core.management import CommandParser

from feeds.management import base
from slashfeed.processes.supervisor import supervise
from slashfeed.processes.web import add_bind_option, listen, local_address, web_server


class Command(base.Command):
    help = "Runs the web server alone."
    is_server = True

    def add_arguments(self, parser: CommandParser) -> None:
        add_bind_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with listen(options["bind"]) as listener:
            self.check()
            self.stdout.write(f"Listening at {local_address(listener)}/")
            self.stdout.flush()
            supervise([web_server(listener)])
