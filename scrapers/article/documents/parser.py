"""The parsers' process: a document on standard input, JSON on standard output."""

import json
import math
import resource
import sys
from dataclasses import asdict
from pkgutil import resolve_name

from scrapers.article.article import NoArticle
from scrapers.article.documents.converted import Converted

# More would make a page that a phone cannot show.
MAX_HTML = 5_000_000


def main(parser: str, seconds: str, memory: str) -> None:
    # The limit on time also ends a parser whose worker has died. macOS has no working limit on memory.
    resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(float(seconds)) + 1,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (int(memory),) * 2)
    try:
        answer = asdict(_convert(parser, sys.stdin.buffer.read()))
    except NoArticle as error:
        answer = {"error": str(error)}
    json.dump(answer, sys.stdout)


def _convert(parser: str, data: bytes) -> Converted:
    try:
        converted: Converted = resolve_name(parser)().convert(data)
    except ModuleNotFoundError:
        raise NoArticle("Reading this kind of document needs an extra: install slashfeed[documents].") from None
    except NoArticle, MemoryError:
        raise
    except Exception:
        # The parsers raise errors of every kind on a broken file.
        raise NoArticle("The document is damaged and cannot be read. Try the original.") from None
    if len(converted.html) > MAX_HTML:
        raise NoArticle("The document is too long to show here. Open the original.")
    return converted


if __name__ == "__main__":
    main(*sys.argv[1:])
