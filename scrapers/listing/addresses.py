"""What a link's address says about the page behind it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import urlsplit

_INDEX_PAGE = re.compile(
    r"/(?:tags?|tagged|categor(?:y|ies|ia|ie)|kategorie|topics?|authors?|autor|auteur|users?|members?|profile|people"
    r"|staff|contributors?|label|series|search|page)/[^/]+/?$"
    r"|/(?:tags|categories)/?#|/(?:19|20)\d\d(?:/\d\d?)?/?$|[?&](?:tags?|cat|category|author|paged?)=[^&]*$"
    r"|\?(?:skip|offset|start)=\d",
    re.IGNORECASE,
)
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")
# Forums and Japanese news pages number their "topics", and code hosts name a release by its tag.
_POST_AFTER_ALL = re.compile(r"/topics?/(?:\d|[^/]*\d{3})|/releases/tag/", re.IGNORECASE)


def is_index_page(url: str) -> bool:
    """Whether this leads to a tag, an author, a month or another list, and so not to a post."""
    return bool(_INDEX_PAGE.search(url)) and not _POST_AFTER_ALL.search(url)


@lru_cache(maxsize=4096)
def url_shape(url: str) -> str:
    """Equal for addresses that one template would make: the host, the first folder, the depth and the ending."""
    parts = urlsplit(url)
    *folders, name = parts.path.removesuffix("/index.html").strip("/").split("/")
    first = re.sub(r"\d+", "0", folders[0]) if folders else ""
    extension = _EXTENSION.search(name)
    parameter = parts.query.partition("=")[0] if not name or extension else ""
    return f"{parts.netloc.removeprefix('www.')}/{first}/{len(folders)}/{extension[0] if extension else ''}?{parameter}"


class Family:
    """The addresses of a list's posts, as a guide to which other addresses could be its posts too."""

    def __init__(self, urls: Sequence[str], page_url: str = "") -> None:
        self.shapes = set(map(url_shape, urls))
        # Where addresses begin with a post's category, there will be more categories than have been seen.
        self._open_shapes = {shape for shape, count in Counter(map(_any_folder, self.shapes)).items() if count > 1}
        self._site = _host(url_shape(page_url))
        self._leads_anywhere = len(set(map(_host, self.shapes))) * 2 > max(len(urls), 4)

    def fits_exactly(self, url: str) -> bool:
        return url_shape(url) in self.shapes

    def admits(self, url: str) -> bool:
        shape = url_shape(url)
        is_elsewhere = self._leads_anywhere and _host(shape) != self._site
        return is_elsewhere or shape in self.shapes or _any_folder(shape) in self._open_shapes


def _host(shape: str) -> str:
    return shape.partition("/")[0]


def _any_folder(shape: str) -> str:
    return re.sub("/[^/]*", "", shape, count=1)
