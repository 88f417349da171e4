"""The parts of the reader that come by the hundred, which a template's loop renders five times more slowly."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cache, lru_cache
from html import escape
from zlib import crc32

from django import template
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from feeds.models import Feed
from feeds.reading.display import direction_of
from feeds.reading.folders import FolderNode
from feeds.reading.origins import TROUBLED, Origin
from feeds.reading.sidebar import Sidebar
from feeds.reading.timeline import Row
from feeds.templatetags.icons import icon
from scrapers.markup.links import without_tracking

register = template.Library()

# reader.css has a class for each.
_TINTS = 8
_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


@cache
def _address(name: str) -> str:
    """A format for the URL of this name."""
    return "{}".join(reverse(name, args=[0]).rsplit("0", 1))


@register.simple_tag
def favicon(origin: Origin) -> SafeString:
    return SafeString(_favicon(origin.name, origin.icon_id))


@lru_cache(maxsize=8192)
def _favicon(name: str, icon_id: int) -> str:
    if icon_id:
        return f'<img class="favicon" src="{_address("icon").format(icon_id)}" alt="" loading="lazy">'
    letter = next(filter(str.isalnum, name), "/").upper()[0]
    return (
        f'<span class="favicon tint-{crc32(name.encode()) % _TINTS}" data-letter="{letter}" aria-hidden="true"></span>'
    )


@register.simple_tag
def feed_tree(sidebar: Sidebar) -> SafeString:
    """The <li> of each top folder, and of each feed that is in no folder."""
    address, counts = _address("subscription"), sidebar.counts
    marks = {state.value: _mark("warning", str(state.label)) for state in TROUBLED}
    marks[Feed.State.WAITING] = _mark("clock", str(Feed.State.WAITING.label))
    paused, toggle = _mark("pause", _("Paused")), escape(_("Show the feeds in %s"))
    folders_of = defaultdict(list)
    for folder_id, members in sidebar.members.items():
        for key in members:
            folders_of[key].append(folder_id)
    links = defaultdict(list)
    for key, name, icon_id, state, is_paused in sidebar.origins:
        link = (
            f'<li><a href="{address.format(key)}">{_favicon(name, icon_id)}<bdi>{escape(name)}</bdi>'
            f"{paused if is_paused else marks.get(state, '')}"
            f'<b data-count="feed-{key}">{counts.subscriptions.get(key, "")}</b></a></li>'
        )
        for folder_id in folders_of.get(key, (0,)):
            links[folder_id].append(link)

    def branch(node: FolderNode) -> str:
        key, name = node.folder.pk, escape(node.folder.name)
        return (
            f'<li class="folder"><button data-collapse="{_address("collapse_folder").format(key)}" '
            f'aria-expanded="{"false" if node.folder.collapsed else "true"}" aria-label="{toggle % name}">'
            f'{icon("down")}</button><a href="{_address("folder").format(key)}"><bdi>{name}</bdi>'
            f'<b data-count="folder-{key}">{counts.folders.get(key, "")}</b></a>'
            f"<ul>{''.join(map(branch, node.children))}{''.join(links[key])}</ul></li>"
        )

    return SafeString("".join([*map(branch, sidebar.folders), *links[0]]))


def _mark(name: str, meaning: str) -> str:
    return f'<span class="mark-{name}" role="img" title="{escape(meaning)}">{icon(name)}</span>'


@register.simple_tag
def entry_rows(rows: Iterable[Row], address: str) -> SafeString:
    """`address` lacks only the id of an entry. Titles and summaries that are already HTML are left so."""
    now, untitled, unread, starred = timezone.localtime(), _("Untitled"), escape(_("Unread")), escape(_("Starred"))
    marks = f'<i class="dot" role="img" aria-label="{unread}"></i>'
    star = f'<i class="star" role="img" aria-label="{starred}">{icon("star")}</i>'
    return SafeString(
        "".join(
            f'<li class="row{" read" * row.read}{" starred" * row.starred}" data-id="{row.entry_id}" '
            f'data-feed="{row.origin.subscription_id}" data-url="{escape(without_tracking(row.url))}">'
            f'<a href="{escape(address)}{row.entry_id}">{marks}'
            f'<span class="source">{favicon(row.origin)}<bdi>{escape(row.origin.name)}</bdi>{star}'
            f'<time datetime="{row.date.isoformat()}">{age(row.date, now)}</time></span>'
            f"{_line('title', row.title or row.summary or untitled)}"
            f"{_line('summary', row.summary) if row.title and row.summary else ''}</a></li>"
            for row in rows
        )
    )


def _line(kind: str, text: str) -> str:
    html = text if isinstance(text, SafeString) else escape(text)
    return f'<span class="{kind}" dir="{direction_of(text)}">{html}</span>'


def age(date: datetime, now: datetime) -> str:
    passed = now - date
    if passed < _MINUTE:
        return _("now")
    if passed < _HOUR:
        return pgettext("age in minutes", "%dm") % (passed // _MINUTE)
    if passed < _DAY:
        return pgettext("age in hours", "%dh") % (passed // _HOUR)
    if passed < 7 * _DAY:
        return pgettext("age in days", "%dd") % passed.days
    local = date.astimezone(now.tzinfo)
    pattern = pgettext("date format", "j M") if local.year == now.year else pgettext("date format", "j M Y")
    return dateformat.format(local, pattern)
