"""From the records of WARC files to articles with their pictures, with no network."""

from functools import partial

from scrapers.archive.copying import Copier, Copy
from scrapers.archive.exchange import Chain
from scrapers.archive.spool import Spool
from scrapers.article.article import Hints
from scrapers.article.extract import extract_article
from scrapers.items import Item
from scrapers.markup.text import without_controls
from scrapers.markup.timestamps import parse_timestamp


def unpack(spool: Spool, visit: Chain) -> Copy:
    """Raises NoArticle. What a metadata record says of the page counts for more than what is found in it."""
    page = visit[-1]
    copier = Copier(partial(spool.get, near=page, as_further_page=True), partial(spool.get, near=page))
    copier.keep(visit)
    notes = {name: without_controls(value) for name, value in spool.notes(page.url).items()}
    article = extract_article(page.page, Hints(title=notes.get("title", "")), copier.further_page)
    item = Item(
        url=page.url,
        title=notes.get("title") or article.title,
        content=article.content,
        author=notes.get("author") or article.author,
        image_url=article.image_url,
        published=parse_timestamp(notes.get("published", "")) or article.published or page.date,
    )
    return copier.finish(page, item)
