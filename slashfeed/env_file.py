"""The `.env` file, in the syntax that Docker Compose also reads."""

import io
import re
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import parse_stream

from scrapers.page import Page


def read_env_file(path: Path) -> dict[str, str]:
    """A line that cannot be read is an error: passing over it would leave a setting at its default, unnoticed."""
    try:
        text = Page("", path.read_bytes()).text
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot read {path.absolute()}: {error.strerror}.") from None
    values = {}
    for name, value, original, is_malformed in parse_stream(io.StringIO(text, newline=None)):
        # The line is not repeated: it may hold a password.
        blank_lines = original.string.removesuffix(original.string.lstrip()).count("\n")
        place = f"Line {original.line + blank_lines} of {path.absolute()}"
        if name is None and not is_malformed:
            continue
        if name is None or value is None or "\0" in value or not re.fullmatch(r"[\w.-]+", name, re.ASCII):
            raise ImproperlyConfigured(f"{place} must be NAME=value, with any quotes closed, or begin with #.")
        values[name] = value
    return values
