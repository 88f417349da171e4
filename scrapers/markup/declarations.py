"""What a page says about itself to machines, in Open Graph and JSON-LD."""

from typing import Any

from lxml.html import HtmlElement


def is_called_article(root: HtmlElement) -> bool:
    """Many listings call themselves articles too, so this settles nothing alone."""
    return root.find('.//meta[@property="og:type"][@content="article"]') is not None


def linked_things(data: object) -> list[dict[str, Any]]:
    """The objects of one decoded JSON-LD script, those inside `@graph` too."""
    return [thing for top in _objects(data) for thing in _objects(top.get("@graph", top))]


def _objects(value: object) -> list[dict[str, Any]]:
    return [member for member in (value if isinstance(value, list) else [value]) if isinstance(member, dict)]
