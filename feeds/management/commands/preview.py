import json
import sys
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection

from feeds.management import base
from feeds.management.rules_file import read_rules
from feeds.models import Feed, Site
from feeds.sources.previews import means_for, urls_for
from feeds.sources.visitor import Visitor
from scrapers.errors import ScrapeError
from scrapers.listing.rules import Rules, parse_rules, rules_as_json
from scrapers.markup.text import plain_text
from scrapers.net.addresses import spellings
from scrapers.page import Page
from scrapers.preview.sight import Kind, Sight, look_at
from scrapers.preview.survey import NothingToFollow, bare_page, survey

KINDS = (Kind.FEED.value, Kind.LISTING.value, Kind.ARTICLE.value)
# Relative links need some base, and this one can never be mistaken for a real site.
NO_BASE = "https://unknown.invalid/"


class Command(base.Command):
    help = "Shows what SlashFeed sees at an address or in a saved file. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", nargs="?", help="an address, or a file")
        parser.add_argument("--url", metavar="BASE", help="the address from which the file was saved")
        parser.add_argument("--as", dest="kind", choices=KINDS)
        parser.add_argument("--rules", metavar="FILE", help="listing rules as JSON; without it they are inferred")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--batch", action="store_true", help="one JSON request a line in, one answer a line out")

    def handle(self, *args: Any, **options: Any) -> None:
        source = options["source"]
        if bool(source) == options["batch"]:
            raise CommandError("Give an address or a file, or else --batch.")
        if options["batch"]:
            for line in filter(bytes.strip, sys.stdin.buffer):
                self.stdout.write(json.dumps(_answer(line)))
                self.stdout.flush()
            return
        kind, rules = Kind(options["kind"]) if options["kind"] else None, read_rules(options["rules"])
        if "://" not in source and (options["url"] or source.startswith(("/", ".")) or Path(source).is_file()):
            sight = look_at(Page(spellings(options["url"] or NO_BASE)[0], base.read_file(source)), kind, rules)
        else:
            sight = _visit(source, kind, rules)
        self.stdout.write(json.dumps(_as_json(sight)) if options["json"] else _as_text(sight))


def _visit(address: str, kind: Kind | None, rules: Rules) -> Sight:
    wanted = Feed()
    urls = urls_for(address, wanted)
    with Visitor(paced=False, patient=True, remember=False, recall=_has_database()) as visitor:
        means = means_for(wanted, visitor, rules)
        if kind is Kind.ARTICLE:
            return look_at(bare_page(urls, means).page, kind)
        try:
            found = survey(urls, means, rules)
        except NothingToFollow as nothing:
            sight = look_at(nothing.bare.page, kind, rules)
            return replace(sight, warnings=tuple(dict.fromkeys((str(nothing), *sight.warnings))))
    fitting = [one for one in found.sources if kind is None or bool(one.rules) == (kind is Kind.LISTING)]
    if not fitting:
        raise CommandError(f"No {kind} was found there. Leave out --as to see what was.")
    sight = Sight.of(fitting[0])
    return replace(sight, warnings=tuple(filter(None, (found.note, *sight.warnings))))


def _has_database() -> bool:
    """Where there is one, a preview heeds the Retry-After of the sites in it. It never creates one."""
    if connection.vendor == "sqlite" and not Path(settings.DATABASES["default"]["NAME"]).exists():
        return False
    return Site._meta.db_table in connection.introspection.table_names()


def _answer(line: bytes) -> dict[str, Any]:
    try:
        request = json.loads(line)
        if not isinstance(request, dict) or not isinstance(request.get("file"), str):
            raise CommandError('Each line must be a JSON object with a "file".')
        if request.get("as") not in (None, *KINDS):
            raise CommandError(f'"as" must be one of {", ".join(KINDS)}.')
        page = Page(request.get("url") or NO_BASE, base.read_file(request["file"]), request.get("content_type") or "")
        rules = parse_rules(request["rules"]) if request.get("rules") else ()
        return _as_json(look_at(page, request.get("as") and Kind(request["as"]), rules))
    except (CommandError, ScrapeError) as error:
        return _as_json(Sight(Kind.NOTHING), str(error))
    except Exception as error:
        return _as_json(Sight(Kind.NOTHING), f"This line could not be processed: {type(error).__name__}: {error}")


def _as_json(sight: Sight, error: str | None = None) -> dict[str, Any]:
    items = [
        {
            "url": item.url or None,
            "title": item.title,
            "published": item.published and item.published.astimezone(UTC).isoformat().replace("+00:00", "Z"),
            "author": item.author,
            "image": item.image_url or None,
            "content": item.content,
        }
        for item in sight.items
    ]
    rules = rules_as_json(sight.rules) or None
    return {
        "kind": sight.kind,
        "title": sight.title,
        "rules": rules,
        "warnings": sight.warnings,
        "error": error,
        "items": items,
    }


def _as_text(sight: Sight) -> str:
    lines = [f"{sight.kind.capitalize()}: {sight.title}".rstrip(": ")]
    lines += [f"Warning: {warning}" for warning in sight.warnings]
    if sight.rules:
        lines.append(f"Rules: {json.dumps(rules_as_json(sight.rules), ensure_ascii=False)}")
    for item in sight.items:
        day = item.published.date().isoformat() if item.published else "no date"
        lines += ["", f"{day:<10}  {item.title}", f"{'':<10}  {item.url}"]
        if sight.kind is Kind.ARTICLE:
            lines += ["", plain_text(item.content)]
    return "\n".join(map(base.printable, lines))
