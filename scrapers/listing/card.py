"""One post as a rule found it, in markup or in data, before any of it is interpreted."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Card:
    """Links may be relative, `date` is as the source wrote it, and `summary` is HTML that is not yet sanitised."""

    url: str = ""
    title: str = ""
    date: str = ""
    summary: str = ""
    image: str = ""
    author: str = ""
