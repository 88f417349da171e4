"""What every suite is given."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.miniflux import Miniflux, running_miniflux
from benchmarks.reader import Reader
from benchmarks.slashfeed import SlashFeed, running_slashfeed

BOTH = (SlashFeed.name, Miniflux.name)


@dataclass(frozen=True)
class Setup:
    scratch: Path
    feeds: int = 1000
    entries: int = 30
    repeats: int = 3
    seed: int = 1
    miniflux: Path | None = None
    # Without the peer.
    alone: bool = False
    # SlashFeed's database. Miniflux has no other.
    postgres: bool = False
    # Entries have a sentence in place of an article.
    summaries: bool = False
    # With gzip.
    tls: bool = False
    # Servers take 300 ms to answer, and for every 50 feeds there is one more whose server never does.
    slow: bool = False
    # Each follows every feed.
    users: int = 1

    @property
    def readers(self) -> tuple[str, ...]:
        return BOTH[:1] if self.alone else BOTH

    def turns(self) -> Iterator[str]:
        """The name of each reader for each repeat. They take turns to go first, as machines drift."""
        for repeat in range(self.repeats):
            yield from self.readers[:: -1 if repeat % 2 else 1]

    @contextmanager
    def running(self, name: str, trust: Mapping[str, str]) -> Iterator[Reader]:
        """A new, empty instance. `trust` has the settings by which it accepts the publishers' certificate."""
        with TemporaryDirectory(dir=self.scratch) as folder:
            # PostgreSQL will not run as root, and its own user must be able to reach its folder.
            for path in (self.scratch, Path(folder)):
                path.chmod(0o711)
            with (
                running_slashfeed(Path(folder), self.postgres, self.users, trust)
                if name == SlashFeed.name
                else running_miniflux(Path(folder), self.miniflux, self.users, trust)
            ) as reader:
                yield reader
