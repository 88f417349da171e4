"""What a link's address says about the page behind it."""

import re

_INDEX_PAGE = re.compile(
    r"/(?:tags?|tagged|categor(?:y|ies|ia|ie)|kategorie|topics?|authors?|autor|auteur|users?|members?|profile|people"
    r"|label|series|search|page)/[^/]+/?$"
    r"|/(?:tags|categories)/?#|/(?:19|20)\d\d(?:/\d\d?)?/?$|[?&](?:tags?|cat|category|author|paged?)=[^&]*$",
    re.IGNORECASE,
)
_NUMBERED_TOPIC = re.compile(r"/topics?/\d", re.IGNORECASE)


def is_index_page(url: str) -> bool:
    """Whether this leads to a tag, an author, a month or another list, and so not to a post."""
    return bool(_INDEX_PAGE.search(url)) and not _NUMBERED_TOPIC.search(url)
