from typing import Any

from feeds import outbound
from feeds.management import base
from scrapers.browser.browserless import no_path_works
from scrapers.browser.choice import proxy_address_of, sidecar_of
from scrapers.browser.confinement import Confinement
from scrapers.browser.probe import Probe, probe, proxy_problem
from scrapers.errors import ScrapeError


class Command(base.Command):
    help = "Shows which render paths of the Browserless sidecar answer, with its version and load."

    def handle(self, *args: Any, **options: Any) -> None:
        settings = outbound.render_settings()
        sidecar, address = sidecar_of(settings), proxy_address_of(settings)
        found = probe(sidecar)
        self.stdout.write(f"Browserless at {sidecar.address}")
        self._show(found)
        if any(result.status == 429 for result in found.paths) and not found.working_path:
            raise ScrapeError("Browserless is full. Try again when its queue has drained.")
        if not found.working_path:
            raise no_path_works(sidecar)
        if address is None:
            self.stdout.write("Filtering proxy: off")
        elif problem := proxy_problem(sidecar, found.working_path, Confinement(outbound.client(), address)):
            self.stderr.write(problem)
        else:
            self.stdout.write("Filtering proxy: reached")

    def _show(self, found: Probe) -> None:
        self.stdout.write(f"Version: {found.version or 'not stated'}")
        if load := found.pressure:
            self.stdout.write(f"Load: {load.running} of {load.max_running} running, {load.queued} queued")
        width = max(len(result.path) for result in found.paths)
        self.stdout.write(f"\n{'Path':{width}}  Status      Time  Result")
        for result in found.paths:
            time = f"{result.seconds * 1000:.0f} ms"
            self.stdout.write(f"{result.path:{width}}  {result.status:<6}  {time:>8}  {result.outcome}")
        self.stdout.write("")
