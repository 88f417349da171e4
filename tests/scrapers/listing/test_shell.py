import pytest

from scrapers.listing.shell import shell_reason
from scrapers.page import Page

SCRIPT = '<script src="/app.js"></script>'
PLEA = "<noscript>You need to enable JavaScript to run this app.</noscript>"
MENU = "".join(f'<a href="/{number}">A long entry in the menu, number {number}</a>' for number in range(30))
INTRO = "<h1>Harbour notes</h1><p>" + "We write about boats and the sea. " * 10 + "</p>"


def framed(main, script=SCRIPT):
    return Page.of_html("https://site.example/", f"<header>{MENU}</header>{main}<footer>{MENU}</footer>{script}")


def cards(count):
    return "".join(f'<article><h2><a href="/p/{number}">Post {number}</a></h2></article>' for number in range(count))


@pytest.mark.parametrize(
    ("main", "evidence"),
    [
        ('<div id="root"></div>', '<div id="root">'),
        ("<app-root></app-root>", "<app-root>"),
        ("<main></main>", "<main>"),
        (f"<main>{INTRO}<p>Loading posts…</p></main>", "Loading posts…"),
        ("<main><h1>お知らせ</h1><p>読み込み中...</p></main>", "読み込み中"),
        (INTRO + '<div class="card skeleton"></div>' * 4, "placeholders"),
        (INTRO + '<ul id="post-list"></ul>', "post-list"),
        ('<div id="app"><a v-for="post in posts">{{ post.title }}</a></div>', "template"),
        ('<h1>Blog</h1><div class="spinner"></div>', "loading indicator"),
        (PLEA + "<div></div>", "asks for JavaScript"),
        ('<div class="cookie-banner">' + "We use cookies. " * 90 + '</div><div id="x"></div>', "loads scripts"),
    ],
)
def test_a_shell_is_known_by_its_evidence(main, evidence):
    assert evidence in shell_reason(framed(main))


@pytest.mark.parametrize(
    "page",
    [
        framed(f'{PLEA}<div id="__next">{cards(1)}</div>'),
        framed(f"<main>{cards(5)}<p>Loading…</p></main>"),
        framed(f'<main>{INTRO}<div id="comments"><ul class="list"></ul>Loading…</div></main>'),
        framed(f'<article>{INTRO * 5}</article><div id="app"></div>'),
        framed('<div id="root"></div>', script='<script type="application/ld+json">{}</script>'),
        framed('<form><input name="user"><input type="password"></form>'),
        Page("https://site.example/", b'{"html": "<script></script>"}'),
        Page("https://site.example/", b""),
    ],
)
def test_a_page_that_has_its_content_or_no_script_is_no_shell(page):
    assert shell_reason(page) == ""
