"""A progress bar, shown on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def countdown(description: str) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much is left. The largest amount that it hears is the whole."""
    if not sys.stderr.isatty():
        yield lambda left: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task, total = bar.add_task(description, total=None), 0

        def report(left: int) -> None:
            nonlocal total
            total = max(total, left)
            bar.update(task, total=total, completed=total - left)

        yield report
