"""`<id:key>` in a route."""

from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    # A longer number names nothing, and SQLite refuses to look for it.
    regex = "[0-9]{1,18}"
