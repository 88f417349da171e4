"""The file that `--rules` names."""

import json

from django.core.management import CommandError

from feeds.management.base import read_file
from scrapers.listing.rules import RuleError, Rules, parse_rules
from scrapers.page import Page


def read_rules(path: str | None) -> Rules:
    if not path:
        return ()
    try:
        return parse_rules(json.loads(Page("", read_file(path)).text))
    except json.JSONDecodeError as error:
        raise CommandError(f"{path} is not JSON: {error.msg} at line {error.lineno}. Correct it there.") from None
    except RecursionError, ValueError:
        raise CommandError(f"{path} is not listing rules. They are a JSON object of selectors.") from None
    except RuleError as error:
        raise CommandError(f"{path}: {error}") from None
