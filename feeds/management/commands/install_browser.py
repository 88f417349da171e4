from typing import Any

from feeds.management import base
from scrapers.browser.chromium import find_chromium, install_chromium, version_of


class Command(base.Command):
    help = "Finds or installs a Chromium for rendering pages on this machine."

    def handle(self, *args: Any, **options: Any) -> None:
        if not (chromium := find_chromium()):
            self.stdout.write("Downloading Chromium's headless shell, about 100 MB.")
            chromium = install_chromium()
        self.stdout.write(f"Found {version_of(chromium)} at {chromium}")
