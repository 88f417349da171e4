from urllib.parse import parse_qs, quote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.listing.inert import inert_copy, inert_stylesheet
from scrapers.markup.tree import parse_html
from scrapers.page import Page
from tests.support.driving import driven_browser
from tests.support.web import Reply

BASE = "https://site.example/blog/"
FLAGS = "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
# Otherwise the edges of shapes depend on the order in which the pictures arrive.
SAME_PIXELS = "--disable-partial-raster"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="18"/></svg>'
SHEET = "@import 'more.css'; .card{background:url(dot.svg) no-repeat right;border:1px solid} h2 a:link{color:green}"
STYLED = """<!DOCTYPE html><html lang="en"><head><link rel="stylesheet" href="/site.css">
<style>main > p::before{content:"<b> & \\201C"}
@media (100px<width){main{display:grid;grid-template-columns:1fr 1fr}}
.card{& time{color:red}}</style></head><body><nav><a href="/">Home</a> <a name="x">Anchor</a></nav>
<main><p>Tides &amp; <b>ropes</b> &lt;3 海</p><article class="card"><h2><a href="/1">First post</a></h2>
<time>5 March</time><img src="dot.svg" srcset="large.svg 2x">
<svg viewBox="0 0 9 9" width="30"><defs><linearGradient id="g"><stop stop-color="red"/>
<stop offset="1"/></linearGradient><path id="p" d="M0 0h9v9z"/></defs><use href="#p" fill="url(#g)"/></svg></article>
<div style="height:50px;background:url('dot.svg')"></div>
<form><input value="Search"><button>Go</button></form></main>"""
ACTIVE = """<meta http-equiv="refresh" content="0;url=/ran"><link rel="preload" as="image" href="/ran">
<body onload="fetch('/ran')"><script>fetch('/ran')</script><img src="/none" onerror="fetch('/ran')">
<iframe src="/ran"></iframe><object data="/ran"></object><embed src="/ran"><video src="/ran" autoplay></video>
<svg onload="fetch('/ran')"><script>fetch('/ran')</script><style><img src=/ran></style>
<a id="drawn" xlink:href="/ran"><set attributeName="href" to="/ran"/><rect width="50" height="50"/></a></svg>
<style>p{background:u\\72l(/ran)} p::after{content:"\\3c/style><img src=/ran>"}
b{background:image-set("/ran" 1x)}</style>
<p><b>Text</b></p><a id="link" href="/ran" ping="/ran">Link</a>
<form action="/ran"><button id="send" formaction="/ran" formmethod="get">Send</button></form>"""
COVERED = """<!doctype html><style>body{display:none} .card{opacity:0}
.veil{position:fixed;top:0;left:0;width:100%;height:100%}
.wrap{position:fixed;inset:0} h2 a::after{content:"";position:absolute;inset:0}</style>
<div class="wrap"><div class="card">
<article style="opacity:0;transform:translateY(900px)"><h2><a href="/1">Title</a></h2><time>5 March</time></article>
</div></div><div class="veil"><h2>Wait</h2></div>
<div id="cookie-notice" style="position:absolute;inset:0">Accept?</div>"""


def through_proxy(url):
    return f"/asset?url={quote(url, safe=':/')}"


def copy_of(html, url=BASE):
    return inert_copy(Page.of_html(url, html), through_proxy)


@pytest.fixture(scope="module")
def browser():
    with driven_browser(*FLAGS.split(), SAME_PIXELS) as browser:
        yield browser


@pytest.fixture
def tab(browser, server):
    """With scripts allowed and no sandbox, so that the copy alone has to be harmless."""
    files = {
        "/site.css": Reply(SHEET, type="text/css"),
        "/more.css": Reply("body{background:wheat}", type="text/css"),
        "/large.svg": Reply(PICTURE.replace("40", "80"), type="image/svg+xml"),
        "/dot.svg": Reply(PICTURE, type="image/svg+xml"),
    }

    def proxy(hit):
        url = parse_qs(urlsplit(hit.path).query)["url"][0]
        found = files.get(urlsplit(url).path, Reply(status=404))
        return (
            Reply(inert_stylesheet(found.body, url, through_proxy), type="text/css")
            if found.type == "text/css"
            else found
        )

    server.routes.update({**files, "/asset": proxy})
    tab = browser.new_page(viewport={"width": 700, "height": 500})
    yield tab
    tab.close()


def show(tab, server, html):
    server["/shown"] = html
    server.hits.clear()
    tab.goto(server.url("/shown"))


def paths_asked(server):
    return {hit.path.partition("?")[0] for hit in server.hits} - {"/favicon.ico"}


def test_the_copy_looks_the_same_and_loads_only_through_the_proxy(tab, server):
    show(tab, server, STYLED)
    original = tab.screenshot()
    show(tab, server, copy_of(STYLED, server.url()))
    assert tab.screenshot() == original
    assert paths_asked(server) == {"/shown", "/asset"}


def test_nothing_in_the_copy_runs_loads_or_navigates(tab, server):
    show(tab, server, copy_of(ACTIVE, server.url()))
    for target in ("#drawn", "#link", "#send"):
        tab.click(target)
    tab.wait_for_load_state("networkidle")
    assert [hit.path for hit in server.hits if hit.path.startswith("/shown")] == ["/shown"]
    assert paths_asked(server) == {"/shown", "/asset"}


def test_covered_and_invisible_content_can_be_seen_and_picked(tab, server):
    show(tab, server, copy_of(COVERED, server.url()))
    assert tab.eval_on_selector(
        "time",
        """time => {
            const box = time.getBoundingClientRect();
            const onTop = document.elementFromPoint(box.x + 3, box.y + 5) === time;
            return onTop && time.checkVisibility({opacityProperty: true});
        }""",
    )


def test_each_element_carries_its_index_in_the_original():
    html = '<script>1</script><!-- note --><div role="dialog"><p>Hi</p></div>'
    html += '<p data-pick="0"><a href="/">One</a></p><i>Two</i>'
    originals = list(parse_html(html).iter())
    picked = parse_html(copy_of(html)).xpath("//body//*")
    assert [originals[int(element.get("data-pick"))].text_content() for element in picked] == ["One", "One", "Two"]


def test_lazy_pictures_and_sheets_are_loaded_against_the_base():
    copy = parse_html(
        copy_of(
            '<base href="/b/"><link rel="preload" as="style" href="s.css" onload="x()">'
            '<img src="blank.gif" data-src="a.jpg"><div data-bg="/c.jpg"></div>'
        )
    )
    assert copy.xpath("//link/@href | //img/@src") == [
        through_proxy(f"https://site.example/b/{name}") for name in ("s.css", "a.jpg")
    ]
    assert through_proxy("https://site.example/c.jpg") in copy.find(".//div").get("style")


def test_a_streamed_part_is_put_in_its_place():
    copy = parse_html(copy_of('<main><template id="B:0"></template></main><div hidden id="S:0"><p>Late</p></div>'))
    assert copy.xpath("//main/div[not(@hidden)]/p/text()") == ["Late"]


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("@import url(a.css) print;", f'url("/asset?url={BASE}a.css") print'),
        ('@font-face{src:url("f.woff2#x") format("woff2")}', f'url("/asset?url={BASE}f.woff2#x") format("woff2")'),
        ("a{background:url(data:image/png;base64,AA==)}", "data:image/png;base64,AA=="),
        ('@import "data:text/css,a{}";', "about:invalid"),
        ("a{background:url(file:///etc/passwd)}", "about:invalid"),
        ('a::after{content:"url(x)"}', '"url(x)"'),
    ],
)
def test_addresses_in_a_stylesheet_are_rewritten(css, expected):
    assert expected in inert_stylesheet(css, BASE, through_proxy)


def test_a_stylesheet_nested_too_deeply_is_dropped():
    assert inert_stylesheet("a{" * 5000, BASE, through_proxy) == ""


PIECES = (
    "<svg> </svg> <math> <style> </style> <script> </script> <noscript> <textarea> <title> <xmp> <table> "
    "<!-- --> < > \" ' \\3c &lt; <img <a src=x onerror=x href=x url( ) { }"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=25).map("".join))
def test_no_mix_of_markup_leaves_a_script_a_handler_or_a_link(html):
    copy = copy_of(html)
    assert "<script" not in copy
    assert not parse_html(copy).xpath(
        "//@*[starts-with(name(), 'on')] | //a/@href | //@src[not(starts-with(., '/asset'))]"
    )
