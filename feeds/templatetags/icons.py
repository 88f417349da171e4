"""The one set of icons: strokes on a grid of 24."""

from functools import cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

_RING = "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0"
_TRAY = "M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3"
_PATHS = {
    "add": "M12 5v14M5 12h14",
    "all": "M4 9h16v9a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2zM5.5 6.2h13M7.5 3.5h9M10 13h4",
    "back": "M14.5 5.5 8 12l6.5 6.5",
    "bell": "M4.5 17h15L18 14.5V10a6 6 0 0 0-12 0v4.5zM10 20h4",
    "bookmark": "M6.5 4h11v16L12 16l-5.5 4z",
    "check": "m5 12.5 4.5 4.5L19 7.5",
    "check-all": "m2.5 13 4 4L16 7M12 16l1 1 9-10",
    "circle": "M5.5 12a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0",
    "clock": _RING + "M12 7v5l3.5 2",
    "close": "m6 6 12 12M18 6 6 18",
    "code": "m8 7-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
    "copy": "M9 9h11v11H9zM5.5 15H4V4h11v1.5",
    "done": _RING + "M8 12.3l2.8 2.8L16 9.5",
    "down": "M5.5 9 12 15.5 18.5 9",
    "fold": "M7 4l5 5 5-5M7 20l5-5 5 5",
    "download": _TRAY + "M12 4v11M7.5 10.5 12 15l4.5-4.5",
    "edit": "m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
    "external": "M14 4h6v6M20 4l-9 9M18 14v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4",
    "eye": "M2.5 12C7 3.5 17 3.5 21.5 12 17 20.5 7 20.5 2.5 12M9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
    "feed": "M5 4.5A14.5 14.5 0 0 1 19.5 19M5 11a8 8 0 0 1 8 8M5 18a1 1 0 1 0 2 0 1 1 0 1 0-2 0",
    "filter": "M4 5h16l-6 7.5V18l-4 2v-7.5z",
    "folder": "M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
    "forward": "M9.5 5.5 16 12l-6.5 6.5",
    "globe": _RING + "M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
    "health": "M3 12h4l3-7 4 14 3-7h4",
    "info": _RING + "M12 11v5.5M12 7.7v.1",
    "keyboard": "M3 6.5h18v11H3zM7 10.3h.1M10.3 10.3h.1M13.6 10.3h.1M17 10.3h.1M8 14h8",
    "label": "M4 4h7.5l9 9-7.5 7.5-9-9zM8.3 8.3h.1",
    "link": "m9.5 14.5 5-5M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11",
    "list": "M9 6.5h11M9 12h11M9 17.5h11M4.5 6.5h.1M4.5 12h.1M4.5 17.5h.1",
    "lock": "M5.5 11h13v9h-13zM8 11V8a4 4 0 0 1 8 0v3",
    "more": "M4.5 12a.9.9 0 1 0 0-.1M11.1 12a.9.9 0 1 0 0-.1M17.7 12a.9.9 0 1 0 0-.1",
    "pause": "M9 5.5v13M15 5.5v13",
    "play": "M8 5v14l11-7z",
    "pointer": "m5 4 14 6.5-6 2.5-2.5 6z",
    "refresh": "M19.5 13a7.6 7.6 0 1 1-1.6-5.7L20 9.5M20 4.5v5h-5",
    "search": "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.3 15.3 20 20",
    "settings": "M4 7.5h9M18 7.5h2M4 16.5h2M11 16.5h9M13 7.5a2.5 2.5 0 1 0 0-.1M6 16.5a2.5 2.5 0 1 0 0-.1",
    "shield": "m12 3 7.5 3v6c0 4-3 7.5-7.5 9-4.5-1.5-7.5-5-7.5-9V6z",
    "sign-out": "M10 4H6a2 2 0 0 0-2 2v12a2 2 0 0 0 2 2h4M10 12h10M16 8l4 4-4 4",
    "sort": "M8 5v14M4.5 15.5 8 19l3.5-3.5M16 19V5M12.5 8.5 16 5l3.5 3.5",
    "star": "m12 3.5 2.7 5.6 6.1.8-4.5 4.3 1.1 6.1-5.4-3-5.4 3 1.1-6.1-4.5-4.3 6.1-.8z",
    "text": "M5 5.5a2 2 0 0 1 2-2h10a2 2 0 0 1 2 2v13a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2zM8.5 8.5h7M8.5 12h7M8.5 15.5h4",
    "today": "M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4"
    "M5.6 18.4 7 17M17 7l1.4-1.4",
    "transfer": "M4 8h15M15.5 4.5 19 8l-3.5 3.5M20 16H5M8.5 12.5 5 16l3.5 3.5",
    "trash": "M4.5 7h15M9.5 7V4h5v3M6.5 7l.8 13h9.4l.8-13M10.3 11v5M13.7 11v5",
    "undo": "M8.5 5 4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11",
    "unread": _RING + "M9 12a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
    "up": "M5.5 15 12 8.5l6.5 6.5",
    "upload": _TRAY + "M12 15V4M7.5 8.5 12 4l4.5 4.5",
    "user": "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 20.5c1.5-7 13.5-7 15 0",
    "warning": "M12 4 21 19.5H3zM12 10v4M12 16.8v.1",
}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', _PATHS[name])
