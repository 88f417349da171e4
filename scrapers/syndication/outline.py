"""One subscription as an OPML file holds it."""

from dataclasses import dataclass

from scrapers.browser.actions import Action
from scrapers.listing.rules import Rules

# The names from the top down: ("Work", "Python").
FolderPath = tuple[str, ...]


@dataclass(frozen=True)
class Outline:
    url: str
    title: str = ""
    site_url: str = ""
    # Sorted when read. Empty for a feed at the top level.
    folders: tuple[FolderPath, ...] = ()
    # A listing has no rules where those in the file could not be taken.
    is_listing: bool = False
    rules: Rules = ()
    # Inferred rules may be repaired without asking. All others count as typed.
    rules_inferred: bool = False
    js_rendered: bool = False
    # "always" or "never", where the user has decided whether a browser is used.
    rendering: str = ""
    ignore_robots: bool = False
    actions: tuple[Action, ...] = ()
    full_text: bool = False
    body_selector: str = ""
    remove_selector: str = ""
    # 0 leaves the interval to the scheduler.
    interval_seconds: int = 0
    paused: bool = False
    user_agent: str = ""
    # A sentence for each setting in the file that could not be taken. They are not written out.
    notes: tuple[str, ...] = ()
