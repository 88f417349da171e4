import pytest

from feeds.models import Feed
from feeds.sources.ownership import set_rules
from scrapers.listing.rules import Rule
from tests.support.factories import make_subscription, make_user
from tests.support.polling import cards, poll
from tests.support.web import Reply, redirect

pytestmark = pytest.mark.django_db(transaction=True)
RULES = (Rule("article.card", next_page_selector="a.older"),)
NAMES = ("elm", "dock", "cove", "bay", "ash")
BOT_CHECK = "<title>Just a moment...</title><p>Verify you are human by completing the action below."


def slugs(feed):
    return [url.rpartition("/")[2] for url in feed.entries.order_by("-date", "-id").values_list("url", flat=True)]


@pytest.fixture
def feed(server):
    server["/list"] = cards(*NAMES)
    return make_subscription(make_user(), server.url("/list"), RULES).feed


def test_a_card_added_above_the_others_is_one_new_entry(feed, server):
    poll(feed)
    server["/list"] = cards("fen", *NAMES)
    assert slugs(poll(feed)) == ["fen", *NAMES]
    assert feed.events.first().new_entries == 1


def test_older_pages_are_read_once(feed, server):
    server["/list"], server["/2"] = cards(*NAMES, more='<a class="older" href="/2">Older</a>'), cards("old", "older")
    poll(feed)
    assert (slugs(poll(feed)), len(server.hits_on("/2"))) == ([*NAMES, "old", "older"], 1)


def test_a_relative_date_is_fixed_when_first_seen(feed, server):
    set_rules(feed, (Rule("article.card", date_selector="i"),), "")
    server["/list"] = cards("ash").replace("</h2>", "</h2><i>3 days ago</i>")
    first = poll(feed).entries.get().published
    server["/list"] = cards("ash").replace("</h2>", "</h2><i>1 week ago</i>").replace("few", "couple of")
    assert first and poll(feed).entries.get().published == first


def test_a_redesign_is_repaired_with_no_duplicates_and_a_way_back(feed, server):
    poll(feed).subscriptions.get().states.update(read=True)
    server["/list"] = cards("fen", *NAMES, card="story", wrap="section")
    feed = poll(feed)
    assert (feed.state, slugs(feed)) == ("ok", ["fen", *NAMES])
    assert feed.subscriptions.get().states.filter(read=False).count() == 1
    assert feed.events.get(kind="rules").former_rules[0]["post_selector"] == "article.card"


@pytest.mark.parametrize("card", ["card", "story"])
def test_posts_that_all_move_to_new_addresses_stay_the_same_entries(feed, server, card):
    poll(feed)
    server["/list"] = cards(*NAMES, card=card).replace("/posts/", "/blog/").replace("A few", "Some")
    assert [url.split("/")[3] for url in poll(feed).entries.values_list("url", flat=True)] == ["blog"] * len(NAMES)


def test_a_few_posts_that_reuse_titles_are_new(feed, server):
    others = [f"job{number}" for number in range(18)]
    server["/list"] = cards("elm", "ash", *others)
    poll(feed)
    server["/list"] = cards("elm", "ash", *others).replace('">The', '-2">The', 2).replace("A few", "Some", 2)
    assert poll(feed).entries.count() == 22


def test_typed_rules_are_not_replaced_but_new_ones_are_suggested(feed, server):
    Feed.objects.update(rules_typed=True)
    succeeded = poll(feed).succeeded_at
    server["/list"] = cards(*NAMES, card="story")
    feed = poll(feed)
    assert (feed.state, feed.rules, feed.succeeded_at, feed.entries.count()) == ("broken", RULES, succeeded, 5)
    assert feed.suggested_rules


def test_a_different_list_is_never_adopted(feed, server):
    poll(feed)
    server["/list"] = cards("job1", "job2", "job3", "job4", card="job").replace("/posts/", "/careers/")
    assert (poll(feed).state, slugs(feed)) == ("broken", list(NAMES))


def test_zero_matches_is_not_a_success_even_at_first(feed, server):
    server["/list"] = "<h1>Nothing here yet</h1>"
    assert (poll(feed).state, poll(feed).succeeded_at) == ("broken", None)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=403), "403"),
        (Reply(status=429), "429"),
        (BOT_CHECK, "bot check"),
        (Reply(BOT_CHECK, 403), "bot check"),
    ],
)
def test_a_refusal_is_named(feed, server, reply, cause):
    server["/list"] = reply
    assert cause in poll(feed).problem


def test_robots_txt_is_obeyed_on_every_hop_unless_overridden(feed, server):
    server["/robots.txt"] = Reply("User-agent: SlashFeed\nDisallow: /private", type="text/plain")
    server["/list"], server["/private"] = redirect("/private"), cards("ash")
    assert "robots.txt" in poll(feed).problem and server.hits_on("/private") == []
    Feed.objects.update(ignore_robots=True)
    assert (poll(feed).state, len(server.hits_on("/robots.txt"))) == ("ok", 1)


def test_with_no_renderer_a_page_that_needs_none_is_read_anyway(feed):
    Feed.objects.update(js_rendered=True)
    assert poll(feed).state == "ok"


@pytest.mark.parametrize(("rendering", "state", "escalated"), [("auto", "waiting", True), ("never", "broken", False)])
def test_a_shell_is_never_stored_and_an_explicit_choice_wins(feed, server, rendering, state, escalated):
    Feed.objects.update(rendering=rendering)
    server["/list"] = '<body><div id="root"></div><noscript>Enable JavaScript</noscript><script src="/a.js"></script>'
    feed = poll(feed)
    assert (feed.state, feed.js_rendered, bool(feed.js_reason), feed.entries.count()) == (
        state,
        escalated,
        escalated,
        0,
    )
    assert ("SLASHFEED_RENDERER" in feed.problem) == escalated
