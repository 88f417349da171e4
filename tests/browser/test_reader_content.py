"""What comes from sites: new entries, full text, pictures and players."""

import io
import re
import threading
import wave

import pytest
from playwright.sync_api import expect

from feeds.jobs.dispatch import run_task
from feeds.jobs.foreground import poll_now
from feeds.models import Lease
from scrapers.items import Enclosure
from scrapers.markup.sanitize import sanitize
from tests.sample_site.site import build
from tests.support.factories import add_entries, make_item, make_subscription
from tests.support.parts import wait_for
from tests.support.web import Reply

PICTURE = Reply('<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>', type="image/svg+xml")


def work():
    """Do the task that the page is about to queue, as a worker would."""
    run_task(wait_for(Lease.objects.first).pk)


@pytest.fixture
def read(page, user, server):
    def open_entry(html="", **fields):
        item = make_item(content=sanitize(html, server.url()), **fields)
        (entry,) = add_entries(make_subscription(user).feed, item)
        page.goto(f"/all/?entry={entry.pk}", wait_until="domcontentloaded")

    return open_entry


def test_a_new_feed_fills_and_a_refresh_adds_to_it_without_a_reload(page, user, server):
    site = build(server, items=2)
    subscription = make_subscription(user, site.atom_url)
    page.goto(f"/feed/{subscription.pk}/")
    expect(page.get_by_text("not been fetched yet")).to_be_visible()
    poll_now([subscription.feed_id], forced=True)
    expect(page.locator(".row")).to_have_count(2)
    expect(page.locator("#sidebar")).to_contain_text("Workshop notes")
    expect(page.get_by_text("not been fetched yet")).to_be_hidden()
    post = site.publish("notes")
    page.keyboard.press("r")
    expect(page.locator("#list[data-fetching]")).to_be_visible()
    work()
    expect(page.locator(".row .title").first).to_have_text(post.title)


@pytest.mark.parametrize("wanted", [False, True], ids=["by key", "by opening"])
def test_the_full_text_appears_when_it_arrives(page, user, server, wanted):
    post = build(server, items=1).posts["journal"][0]
    add_entries(make_subscription(user).feed, make_item(url=server.url(post.path), content="<p>Only a teaser.</p>"))
    user.subscriptions.update(full_text=wanted)
    page.goto("/")
    page.keyboard.type("j" if wanted else "jf")
    expect(page.get_by_text("Fetching the full text")).to_be_visible()
    work()
    expect(page.locator(".prose")).to_contain_text(post.paragraphs[0])
    page.get_by_role("button", name="Feed", exact=True).click()
    expect(page.locator(".prose")).to_have_text("Only a teaser.")


def test_the_browser_asks_no_site_for_anything_until_a_click(page, server, read, accessible):
    server["/a.svg"], server["/post"] = PICTURE, '<link rel="icon" href="data:,">'
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.route("https://player.vimeo.com/**", lambda route: route.fulfill(body="Playing", content_type="text/html"))
    read('<img src="/a.svg"><iframe src="https://player.vimeo.com/video/1"></iframe>', url=server.url("/post"))
    expect(page.locator(".prose img")).to_have_js_property("naturalWidth", 40)
    accessible(page)
    assert {url.split("/")[2] for url in asked} == {page.url.split("/")[2]}
    page.get_by_role("button", name="Load the player").click()
    expect(page.frame_locator(".embed iframe").get_by_text("Playing")).to_be_visible()
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="Open the original").click()
    expect(opened.value).to_have_url(server.url("/post"))
    assert not any(hit.headers["Referer"] for hit in server.hits)


def test_slow_pictures_do_not_hold_up_the_reader_and_still_arrive(page, user, server, read):
    gate = threading.Event()
    server["/slow"] = lambda hit: gate.wait(30) and PICTURE
    read("".join(f'<img src="/slow?{number}" width="40" height="30">' for number in range(8)))
    page.keyboard.press("s")
    wait_for(user.states.filter(starred=True).exists)
    gate.set()
    for picture in page.locator(".prose img").all():
        expect(picture).to_have_js_property("naturalWidth", 40)


def test_a_podcast_resumes_where_it_was_left(page, user, server, read):
    file = io.BytesIO()
    with wave.open(file, "wb") as silence:
        silence.setparams((1, 1, 8000, 0, "NONE", ""))
        silence.writeframes(b"\x80" * 8000 * 60)
    sound = file.getvalue()

    def from_offset(hit):
        start = int(re.search(r"\d+", hit.headers.get("Range", "0"))[0])
        headers = {"Content-Range": f"bytes {start}-{len(sound) - 1}/{len(sound)}", "Accept-Ranges": "bytes"}
        return Reply(sound[start:], 206, "audio/wav", headers)

    server["/episode.wav"] = from_offset
    read(enclosures=(Enclosure(server.url("/episode.wav"), "audio/wav"),))
    assert not server.hits
    player = page.locator("audio")
    player.evaluate("async (audio) => { await audio.play(); audio.currentTime = 30; }")
    page.wait_for_function("() => document.querySelector('audio').played.length > 0")
    page.keyboard.press("Escape")
    wait_for(user.states.filter(played_seconds__gte=30).exists)
    page.goto("/all/")
    page.keyboard.press("j")
    assert player.evaluate("async (audio) => { await audio.play(); return audio.currentTime; }") >= 30


def test_right_to_left_text_runs_so_and_wide_things_scroll_in_the_column(page, read, any_width, accessible):
    table = "<table><tr>" + "<td>1234567890</td>" * 30 + "</tr></table>"
    read(f"<p>iPhone {'أعلنت إدارة الميناء اليوم ' * 30}</p>{table}<pre>{'x' * 300}</pre>", title="الرصيف الجديد")
    expect(page.locator("article h2")).to_have_css("direction", "rtl")
    expect(page.locator(".prose p")).to_have_css("direction", "rtl")
    assert page.locator("#article").evaluate("(pane) => pane.scrollWidth === pane.clientWidth")
    accessible(page)
