"""A seeded, synthetic set of feeds. The same arguments always give the same bytes."""

import itertools
import os
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from xml.sax.saxutils import escape

GENERATIONS = 2
# Each loopback address is a site of its own to a reader.
HOSTS = tuple(f"127.0.0.{number}" for number in range(2, 252))
COMMON = (
    "the of and to a in is that for it with as was on be by at this have from "
    "or an they which you we but not are all were when there can been has more"
)
# The word of this rank is in about two articles out of three, and is no stop word.
COMMON_RANK = 50
SYLLABLES = [c + v for c in "bcdfghjklmnprstvwz" for v in "aeiou"]
UNSAFE = [
    "<script>document.title = 'unsafe';</script>",
    '<p onclick="unsafe()" style="position:fixed">Click</p>',
    '<a href="javascript:unsafe()">More</a>',
]


class Words:
    """A vocabulary in which the word of rank r has frequency 1/r."""

    def __init__(self, seed: int, size: int = 50_000) -> None:
        rng = random.Random(seed)
        words = dict.fromkeys(COMMON.split())
        while len(words) < size:
            length = 2 if len(words) < 1000 else rng.choice((3, 3, 4))
            words["".join(rng.choices(SYLLABLES, k=length)) + rng.choice("nrtlkm")] = None
        self.ranked = list(words)
        self._weights = list(itertools.accumulate(1 / r for r in range(1, size + 1)))

    def take(self, rng: random.Random, count: int) -> str:
        return " ".join(rng.choices(self.ranked, cum_weights=self._weights, k=count))


@dataclass(frozen=True)
class Entry:
    url: str
    title: str
    author: str
    published: datetime
    html: str


def make_html(rng: random.Random, words: Words, site: str) -> str:
    """Return 2-8 KB of article HTML; about one body in ten has unsafe markup."""
    blocks = [rng.choice(UNSAFE)] if rng.random() < 0.1 else []
    target = rng.randint(2000, 7500)
    while sum(map(len, blocks)) < target:
        kind, number = rng.random(), rng.randrange(10**6)
        if kind < 0.10:
            block = f'<figure><img src="/img/{number}.jpg" alt="{words.take(rng, 4)}"></figure>'
        elif kind < 0.18:
            block = f"<h2>{words.take(rng, 5).title()}</h2>"
        elif kind < 0.26:
            block = "<ul>" + "".join(f"<li>{words.take(rng, 8)}</li>" for _ in range(4)) + "</ul>"
        else:
            href = f"{rng.choice((site, ''))}/post/{number}"
            block = (
                f"<p>{words.take(rng, 25).capitalize()} "
                f'<a href="{href}">{words.take(rng, 3)}</a> {words.take(rng, 15)} &amp; '
                f"<em>{words.take(rng, 2)}</em> — {words.take(rng, 15)}.</p>"
            )
        blocks.append(block)
    return "\n".join(blocks)


def rss(title: str, site: str, entries: list[Entry]) -> str:
    items = "".join(
        f"<item><title>{e.title}</title><link>{e.url}</link><guid>{e.url}</guid>"
        f"<dc:creator>{e.author}</dc:creator><pubDate>{format_datetime(e.published)}</pubDate>"
        f"<description><![CDATA[{e.html}]]></description></item>\n"
        for e in entries
    )
    return (
        '<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>'
        f"<title>{title}</title><link>{site}/</link><description>{title}</description>\n"
        f"{items}</channel></rss>\n"
    )


def atom(title: str, site: str, entries: list[Entry]) -> str:
    items = "".join(
        f'<entry><title>{e.title}</title><link href="{e.url}"/><id>{e.url}</id>'
        f"<author><name>{e.author}</name></author><published>{e.published.isoformat()}</published>"
        f"<updated>{e.published.isoformat()}</updated>"
        f'<content type="html">{escape(e.html)}</content></entry>\n'
        for e in entries
    )
    return (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{title}</title><link href="{site}/"/>'
        f"<id>urn:bench:{title.split()[1]}</id><updated>{entries[0].published.isoformat()}</updated>\n"
        f"{items}</feed>\n"
    )


@dataclass(frozen=True)
class Corpus:
    """Each generation after the first adds one entry to every feed, and drops its oldest."""

    generations: tuple[Path, ...]
    feed_urls: tuple[str, ...]
    # The URL and title of each entry that a reader has seen, once it has read every generation up to this one.
    seen: tuple[frozenset[tuple[str, str]], ...]
    common_word: str


def write_corpus(
    folder: Path, *, feeds: int, entries: int, address: str, seed: int, today: datetime, summaries: bool = False
) -> Corpus:
    """`address` is that of every site, with `{}` for its host."""
    words = Words(seed)
    generations = tuple(folder / f"g{number}" for number in range(GENERATIONS))
    seen: list[set[tuple[str, str]]] = [set() for _ in generations]
    urls = []
    total = entries + GENERATIONS - 1
    for feed in range(feeds):
        rng = random.Random(f"{seed}/{feed}")
        site = address.format(HOSTS[feed % len(HOSTS)])
        title = f"Feed {feed} {words.take(rng, 2).title()}"
        newest_first = [
            Entry(
                url=f"{site}/f{feed}/post/{total - age}",
                title=words.take(rng, rng.randint(5, 11)).capitalize(),
                author=words.take(rng, 2).title(),
                published=today - timedelta(days=age, seconds=rng.randrange(86400)),
                html=f"{words.take(rng, 30).capitalize()}." if summaries else make_html(rng, words, site),
            )
            for age in range(total)
        ]
        render = rss if rng.random() < 0.6 else atom
        for number, generation in enumerate(generations):
            skip = GENERATIONS - 1 - number
            generation.mkdir(parents=True, exist_ok=True)
            path = generation / f"{feed}.xml"
            body = render(title, site, newest_first[skip : skip + entries])
            path.write_text('<?xml version="1.0" encoding="utf-8"?>\n' + body, encoding="utf-8")
            # nginx derives ETag and Last-Modified from this.
            stamp = (today - timedelta(days=skip)).timestamp()
            os.utime(path, (stamp, stamp))
            seen[number].update((entry.url, entry.title) for entry in newest_first[skip:])
        urls.append(f"{site}/{feed}.xml")
    return Corpus(generations, tuple(urls), tuple(map(frozenset, seen)), words.ranked[COMMON_RANK])
