"""What every suite is given."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from benchmarks.clients import Service
from benchmarks.miniflux import Miniflux, running_miniflux
from benchmarks.processes import Cost
from benchmarks.slashfeed import SlashFeed


class Reader(Protocol):
    name: str

    def subscribe(self, opml: Path) -> None: ...

    def refresh(self) -> Cost: ...

    def serving(self) -> AbstractContextManager[Service]: ...

    def stored(self) -> list[tuple[str, str]]:
        """The URL and title of every entry."""


@dataclass(frozen=True)
class Setup:
    scratch: Path
    feeds: int
    entries: int
    repeats: int
    seed: int
    miniflux: Path | None

    def turns(self) -> Iterator[AbstractContextManager[Reader]]:
        """A new, empty instance of each reader for each repeat. They take turns to go first, as machines drift."""
        names: Sequence[str] = (SlashFeed.name, Miniflux.name)
        for repeat in range(self.repeats):
            yield from map(self._instance, names[:: -1 if repeat % 2 else 1])

    @contextmanager
    def _instance(self, name: str) -> Iterator[Reader]:
        with TemporaryDirectory(dir=self.scratch) as folder:
            if name == SlashFeed.name:
                yield SlashFeed(Path(folder))
            else:
                with running_miniflux(Path(folder), self.miniflux) as miniflux:
                    yield miniflux
