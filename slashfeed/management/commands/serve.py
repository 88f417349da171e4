from typing import Any

from django.conf import settings
from django.core.management import CommandParser, call_command

from feeds import outbound
from feeds.management import base
from feeds.models import Queue
from scrapers.browser.renderer import RendererUnavailable
from slashfeed.backups.writing import copy_before_migrating
from slashfeed.processes.presence import using_data_folder
from slashfeed.processes.supervisor import supervise
from slashfeed.processes.web import add_bind_option, listen, local_address, web_server
from slashfeed.processes.workers import Workers
from slashfeed.signin.first_account import first_account_path


class Command(base.Command):
    help = "Migrates the database, then runs the web server, the scheduler and the workers."
    is_server = True

    def add_arguments(self, parser: CommandParser) -> None:
        add_bind_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        with listen(options["bind"]) as listener, using_data_folder():
            if copy := copy_before_migrating():
                self.stdout.write(f"Migrating the database. It has been copied, as it was, to {copy}")
            call_command("migrate", verbosity=0, interactive=False)
            self.check()
            children = [web_server(listener), Workers(Queue.FETCH), Workers(Queue.RENDER)]
            address = settings.BASE_URL or local_address(listener)
            self.stdout.write(f"SlashFeed is at {address}/, with its data in {settings.DATA_DIR}. Ctrl-C stops it.")
            try:
                outbound.renderer()
            except RendererUnavailable as error:
                self.stdout.write(f"Pages built by JavaScript cannot be followed yet. {error}")
            if path := first_account_path():
                self.stdout.write(f"To create the first account, open {settings.ORIGIN or address}{path}")
            self.stdout.flush()
            supervise(children)
