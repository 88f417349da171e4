"""No text from a site or a user becomes markup or script, on any page. The policy would report any attempt."""

import re
from html import escape

from django.urls import reverse
from playwright.sync_api import expect

from feeds.jobs.dispatch import run_task
from feeds.models import Feed, Lease, Snapshot
from feeds.reading.folders import ensure_folder
from feeds.reading.marks import label_named
from feeds.reading.published import publish
from feeds.views.proxy import proxied_url
from scrapers.listing.rules import Rule
from tests.support.factories import make_subscription
from tests.support.polling import poll
from tests.support.web import Reply

RUN = "top.taken=1"
ATTACK = f"\"'></title></textarea><img planted src=x onerror={RUN}><script>{RUN}</script><svg planted onload={RUN}>"
MARKUP = f'<a href="javascript:{RUN}">word</a><iframe srcdoc="<script>{RUN}</script>"></iframe>{ATTACK}'


def test_no_page_shows_a_sites_or_a_users_text_as_markup(page, user, server, console_errors):
    user.is_staff = user.is_superuser = True
    user.save()
    text = escape(escape(ATTACK))
    item = f"<title>{text}</title><author>{text}</author><description>{escape(MARKUP)}</description><link>/a</link>"
    enclosure = f'<enclosure url="javascript:{RUN}" type="audio/mpeg"/>'
    server["/feed"] = f'<rss version="2.0"><channel><title>{text}</title><item>{item}{enclosure}</item></channel></rss>'
    server["/list"] = f'<title>{escape(ATTACK)}</title><p class=c><a href="/1">{escape(ATTACK)}</a></p>{MARKUP}'
    feed = make_subscription(user, server.url("/feed"))
    listing = make_subscription(user, server.url("/list"), (Rule("p.c"),))
    entry = poll(feed.feed).entries.get()
    poll(listing.feed)
    Feed.objects.filter(pk=listing.feed_id).update(state="failing", problem=ATTACK, js_reason=ATTACK, js_rendered=True)
    ensure_folder(user, (ATTACK,)).subscriptions.add(feed)
    entry.states.get().labels.add(label_named(user, ATTACK))

    page.goto("/add/")
    page.get_by_label("Address").fill(server.url("/feed"))
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/add/\d+"))
    run_task(Lease.objects.get(lane="preview").pk)
    expect(page.locator(".found li")).to_contain_text("onerror")
    with_ids = {
        "subscription": feed.pk,
        "subscription_settings": listing.pk,
        "rule_editor": listing.pk,
        "article_selectors": feed.pk,
        "admin:feeds_feed_change": listing.feed_id,
    }
    plain = ("subscriptions", "folders", "labels", "health", "published", "admin:feeds_feed_changelist")
    for address in (page.url, *map(reverse, plain), *(reverse(name, args=[key]) for name, key in with_ids.items())):
        page.goto(address)
        assert (page.locator("[planted]").count(), page.evaluate("window.taken")) == (0, None), address
    page.goto(reverse("search") + "?q=word")
    page.locator(".row").first.click()
    expect(page.locator(".article .prose")).to_contain_text("word")
    assert page.locator("[planted], [href^=javascript], [src^=javascript], [srcdoc]").count() == 0

    # Each of these is a document of its own when it is opened in a tab.
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"><script>{RUN}</script></svg>'
    server["/picture.svg"] = Reply(svg, type="image/svg+xml")
    copy = reverse("snapshot", args=[Snapshot.objects.get(feed=listing.feed).pk])
    for address in (proxied_url(server.url("/picture.svg")), copy):
        page.goto(address)
        assert page.evaluate("window.taken") is None
    out = page.request.get(reverse("published_feed", args=[publish(user, feed).secret, "json"])).json()
    assert not re.search("<script|onerror=|javascript:", out["items"][0]["content_html"])
    # The planted pictures do not exist, and the SVG's script is stopped by its sandbox.
    console_errors[:] = [line for line in console_errors if "404" not in line and "sandboxed" not in line]
