"""The parameters of the Google Reader and Fever APIs, which clients put in the query or the body as they please."""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from feeds.api.entries import MAX_ID
from scrapers.errors import ScrapeError
from scrapers.markup.text import shorten, without_controls

# Clients mark a thousand ids at once, and more, which is past Django's own limit. SQLite takes 32,766 parameters.
MAX_FIELDS = 25_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# As seconds this would be the year 5138, and as milliseconds it is 1973. The same holds a thousand times higher.
_LEAST_MILLISECONDS = 10**11
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]*)?")


class BadParameter(ScrapeError):
    def __init__(self, name: str, value: str) -> None:
        told = _("“%(value)s” is not a value that %(name)s can have.") if value else _("%(name)s is missing.")
        super().__init__(told % {"name": name, "value": shorten(value, 100)})


class Parameters:
    def __init__(self, request: HttpRequest, *, body: bool = True) -> None:
        pairs = _parsed(request.META.get("QUERY_STRING", "").encode("latin-1", "replace"))
        if body and request.content_type == "multipart/form-data":
            pairs += [(name, value) for name, values in request.POST.lists() for value in values]
        elif body:
            pairs += _parsed(request.body)
        self._values = defaultdict(list)
        for name, value in pairs:
            self._values[name].append(without_controls(value).strip())

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def all(self, name: str) -> list[str]:
        return [value for value in self._values.get(name, ()) if value]

    def text(self, name: str) -> str:
        return next(reversed(self.all(name)), "")

    def required(self, name: str) -> list[str]:
        if values := self.all(name):
            return values
        raise BadParameter(name, "")

    def number(self, name: str) -> int:
        """0 if it is missing."""
        return whole_number(name, self.text(name) or "0")

    def numbers(self, name: str) -> list[int]:
        """Separated by commas."""
        parts = [part for value in self.all(name) for part in map(str.strip, value.split(",")) if part]
        if len(parts) > MAX_FIELDS:
            raise _too_many()
        return [whole_number(name, part) for part in parts]

    def moment(self, name: str) -> datetime | None:
        """From seconds, milliseconds or microseconds. None if it is missing or 0, and never far in the future."""
        if (number := self.number(name)) <= 0:
            return None
        scale = 10**6 if number < _LEAST_MILLISECONDS else 1000 if number < 1000 * _LEAST_MILLISECONDS else 1
        latest = timezone.now() + timedelta(days=1) - _EPOCH
        return _EPOCH + timedelta(microseconds=min(number * scale, latest // timedelta(microseconds=1)))


def whole_number(name: str, text: str) -> int:
    """Brought within what the databases hold."""
    if not _NUMBER.fullmatch(text):
        raise BadParameter(name, text)
    return max(-MAX_ID, min(int(text.partition(".")[0]), MAX_ID))


def _parsed(form: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(form.decode(errors="replace"), keep_blank_values=True, max_num_fields=MAX_FIELDS)
    except ValueError:
        raise _too_many() from None


def _too_many() -> ScrapeError:
    return ScrapeError(_("A request may have at most %d values. Send them in several.") % MAX_FIELDS)
