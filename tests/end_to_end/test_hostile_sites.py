"""Each hostile answer gets a refusal that names it, under a cap on memory, and the feeds beside it go on."""

import gzip
import itertools
import resource

from tests.support.factories import rss
from tests.support.instance import Instance
from tests.support.web import Reply, redirect

MEMORY = 2 * 2**30


def feed(items, prolog=""):
    return f'{prolog}<rss version="2.0"><channel><title>Hostile</title>{items}</channel></rss>'


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = {
    "endless": (lambda hit: Reply(itertools.repeat(b"<item>" * 10_000)), "limit of 32 MB"),
    "bomb": (Reply(gzip.compress(bytes(2**20)) * 4000, headers={"Content-Encoding": "gzip"}), "limit of 32 MB"),
    "loop": (redirect("/loop"), "loop"),
    "many": (feed("".join(f"<item><guid>{n}</guid></item>" for n in range(100_000))), "more than 20,000 items"),
    "json": (Reply("[" * 200_000, type="application/feed+json"), "not an RSS"),
}
# These are read, with the harm left out.
TAMED = {
    "entities": feed("<item><title>&e10;</title></item>", f'<!DOCTYPE rss [<!ENTITY e0 "ha">{ENTITIES}]>'),
    "nested": feed(f"<item><title>Deep</title><description><![CDATA[{'<div>' * 50_000}text]]></description></item>"),
    "long": feed(f"<item><title>{'word ' * 200_000}</title><link>https://example.org/{'a' * 200_000}</link></item>"),
    "nul": feed("<item><title>a\0b</title><guid>\0</guid><description>c\0d&#0;</description></item>"),
    "good": rss("fine"),
}


def test_hostile_feeds_are_refused_or_tamed_and_others_go_on(tmp_path, server):
    replies = {name: reply for name, (reply, _) in REFUSED.items()} | TAMED
    for name, reply in replies.items():
        server[f"/{name}"] = reply
    outlines = "".join(f'<outline xmlUrl="{server.url("/" + name)}"/>' for name in replies)
    (tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    # The cap counts address space, of which glibc would reserve much for each thread.
    with Instance(tmp_path, MALLOC_ARENA_MAX="2") as instance:
        instance.migrate()
        instance.add_user()
        instance.run("import_opml", "feeds.opml", "--user", "admin")
        refresh = instance.start("refresh")
        resource.prlimit(refresh.pid, resource.RLIMIT_AS, (MEMORY, MEMORY))
        assert refresh.wait(240) == 0
        problems = {url.rpartition("/")[2]: text for url, text in instance.query("SELECT url, problem FROM feeds_feed")}
        assert {name: problems[name] for name, (_, cause) in REFUSED.items() if cause not in problems[name]} == {}
        assert {problems[name] for name in TAMED} == {""}
        stored = instance.query("SELECT title, url FROM feeds_entry")
        assert len(stored) == len(TAMED) and all(len(title) <= 1000 and len(url) <= 8000 for title, url in stored)
        assert "Traceback" not in instance.log.read_text()
