"""The names that users give to folders and labels."""

from django.utils.translation import gettext as _

from scrapers.errors import ScrapeError
from scrapers.markup.text import one_line, shorten

# What the columns hold.
MAX_NAME_LENGTH = 200


class NameRefused(ScrapeError):
    """A folder or a label cannot have this name, or this place."""


def clean_name(name: str) -> str:
    if cleaned := shorten(one_line(name), MAX_NAME_LENGTH):
        return cleaned
    raise NameRefused(_("The name is empty. Type one."))
