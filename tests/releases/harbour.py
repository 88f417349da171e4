"""The site that every release's data was fetched from. Add to it if need be, but change nothing that is there."""

from base64 import b64encode

from tests.support.web import Reply

LOGIN = "keeper:lamp-oil"
RULES = {"post_selector": "li.notice", "title_selector": "b", "url_selector": "a", "date_selector": "time@datetime"}
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="600" height="300"><circle r="200" fill="teal"/></svg>'
# On the page alone, and not in the feed.
FULL_TEXT = "The dredger lifted an anchor that nobody in the village remembers losing."

_PROSE = (
    "Work began at low water, when the channel is narrow enough to be crossed in boots, and went on until the flood "
    "covered the marker stones. The crew kept a list of what came up, and pinned it to the door of the net loft."
)
_ENDING = (
    "It now stands beside the slipway, where it is slowly turning orange. The harbour master has offered it to the "
    "museum, which has no room, and to the school, which has asked how much it weighs before it gives an answer."
)
_FEEDS = {
    "/tides.xml": ("Tide tables", ["Dredging begins", "Café on the quay", "Sponsored: rope", "Spring tides"]),
    "/keepers.xml": ("For keepers", ["The lamp rota"]),
}
_NOTICES = ["Slipway closed", "Moorings for sale", "Ferry timetable"]


def answer(hit):
    """As the site itself, or as a proxy that stands in for it at whichever port it had."""
    path = "/" + hit.path.split("/", 3)[-1] if "://" in hit.path else hit.path
    if path == "/keepers.xml" and hit.headers["Authorization"] != f"Basic {b64encode(LOGIN.encode()).decode()}":
        return Reply(status=401)
    if path in _FEEDS:
        return Reply(_feed(path.removesuffix(".xml"), *_FEEDS[path]), type="application/rss+xml")
    return {
        "/notices/": Reply(_listing()),
        "/tides/0": Reply(_article()),
        "/anchor.svg": Reply(PICTURE, type="image/svg+xml"),
    }.get(path, Reply("Not found", 404))


def _feed(folder, name, titles):
    items = "".join(
        f"<item><title>{title}</title><link>{folder}/{number}</link><guid isPermaLink='false'>{title}</guid>"
        f"<pubDate>{20 - number} Mar 2026 09:00:00 GMT</pubDate><description>A word on {title}.</description></item>"
        for number, title in enumerate(titles)
    )
    return f"<rss version='2.0'><channel><title>{name}</title>{items}</channel></rss>"


def _listing():
    cards = "".join(
        f"<li class=notice><b>{title}</b> <time datetime='2026-03-0{9 - number}'></time> <a href={number}>Read</a></li>"
        for number, title in enumerate(_NOTICES)
    )
    return f"<title>Notices</title><ul>{cards}</ul>"


def _article():
    figure = "<img src='/anchor.svg' alt='The anchor' width=600 height=300>"
    body = f"<h1>Dredging begins</h1><p>{_PROSE}</p>{figure}<p>{FULL_TEXT}</p><p>{_ENDING}</p>"
    return f"<title>Dredging begins</title><article>{body}</article>"
