from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from feeds.jobs.foreground import poll_now
from feeds.models import Feed, Folder, Subscription
from feeds.reading.folders import ensure_folder, folder_tree, walk
from feeds.sources.moves import move
from feeds.sources.opml import BATCH, export_opml
from feeds.sources.rule_changes import adopt_repair, store_rules
from scrapers.listing.rules import Rule
from scrapers.net.profile import Profile
from tests.support.factories import add_entries, make_subscription, make_user, rss
from tests.support.opml import opml, take
from tests.support.web import redirect

A, B = "https://a.example/feed", "https://b.example/feed"
CARDS = (Rule("article", title_selector="h2"),)


@pytest.fixture
def user(db):
    return make_user()


def folders(subscription):
    inside = set(subscription.folders.all())
    return [str(node) for node in walk(folder_tree(subscription.user)) if node.folder in inside]


def test_names_and_folders_arrive_intact_and_the_feeds_are_due(user):
    feed = '<outline title="Q & A" xmlUrl="https://a.example/?a=1&b=2"/>'
    nested = f'<outline text="Work"><outline text="Python">{feed}</outline></outline>'
    categorised = f'<outline text="B" category="/News/World" xmlUrl="{B}"/>'
    take(user, opml(nested, f'<outline text="Fun">{feed}</outline>', categorised))
    assert {(it.title, it.feed.url, *folders(it)) for it in user.subscriptions.all()} == {
        ("Q & A", "https://a.example/?a=1&b=2", "Fun", "Work / Python"),
        ("B", B, "News / World"),
    }
    assert Feed.objects.filter(state=Feed.State.NEW, due_at__lte=timezone.now(), paused=False).count() == 2


def test_what_a_file_says_of_a_shared_feed_reaches_nobody_else(user):
    take(user, opml(f'<outline text="My name" htmlUrl="https://mine.example/" xmlUrl="{A}"/>'))
    other = make_user("other")
    take(other, opml(A))
    assert Feed.objects.count() == 1
    assert "My name" not in export_opml(other)
    assert "mine.example" not in export_opml(other)


def test_joining_a_feed_brings_its_entries_and_wakes_it(user):
    take(make_user("other"), opml(f'<outline xmlUrl="{A}" miniflux:disabled="true"/>'))
    assert Feed.objects.get().paused
    add_entries(Feed.objects.get(), "one", "two")
    take(user, opml(A))
    assert (user.states.count(), Feed.objects.get().paused) == (2, False)


def test_a_second_import_adds_nothing_and_spares_later_edits(user):
    file = opml(f'<outline text="Old"><outline text="A" xmlUrl="{A}"/></outline>')
    take(user, file)
    Folder.objects.update(name="New")
    user.subscriptions.update(title="Renamed")
    assert [feed.added for feed in take(user, file)] == [False]
    assert [(it.title, *folders(it)) for it in user.subscriptions.all()] == [("Renamed", "New")]
    assert Folder.objects.count() == 1


def test_a_followed_feed_in_no_folder_gets_that_of_the_file(user):
    subscription = make_subscription(user, A)
    take(user, opml(f'<outline text="News"><outline xmlUrl="{A}"/></outline>'))
    assert folders(subscription) == ["News"]


@pytest.mark.django_db(transaction=True)
def test_a_feed_that_has_moved_is_not_added_again(server):
    server["/old"], server["/new"] = redirect("/new", 301), rss("one")
    user, file = make_user(), opml(server.url("/old"))
    take(user, file)
    for _ in range(2):
        poll_now([Feed.objects.get().pk], forced=True)
    assert [feed.added for feed in take(user, file)] == [False]
    assert Feed.objects.get().url == server.url("/new")


def test_a_feed_that_was_joined_to_another_is_not_added_again(user):
    take(user, opml(A, B))
    move(Feed.objects.get(url=A).pk, B)
    assert [feed.added for feed in take(user, opml(A, B))] == [False, False]


@pytest.mark.parametrize(("typed", "change"), [(False, adopt_repair), (True, store_rules)])
def test_a_listing_whose_rules_have_changed_is_not_added_again(user, typed, change):
    feed = make_subscription(user, A, CARDS, rules_typed=typed).feed
    file = export_opml(user)
    change(feed, (Rule("li.post"),))
    assert [feed.added for feed in take(user, file)] == [False]


def test_other_typed_rules_for_the_same_page_are_another_feed(user):
    make_subscription(user, A, CARDS, rules_typed=True)
    assert take(user, export_opml(user).replace("article", "aside"))[0].added
    assert user.subscriptions.count() == 2


def test_freshrss_rules_and_miniflux_settings_are_taken_over(user):
    scraped = f'<outline type="HTML+XPath" xmlUrl="{A}" frss:xPathItem="//article" frss:ttl="4000"/>'
    crawled = f'<outline xmlUrl="{B}" miniflux:crawler="true" miniflux:scraperRules="main" miniflux:rewriteRules="x"/>'
    first, second = take(user, opml(scraped, crawled))
    listing, feed = Feed.objects.get(url=A), Feed.objects.get(url=B)
    assert (listing.rules, listing.rules_typed, listing.fixed_interval) == ((Rule("xpath://article"),), True, 3600)
    assert (feed.scraper_enabled, feed.body_selector, feed.owner) == (True, "main", user)
    assert "Every hour" in first.notes[0]
    assert "rewriterules" in second.notes[0]


def test_an_export_comes_back_unchanged(user):
    plain = make_subscription(user, "https://a.example/?a=1&b=2", title='Tom & "Jerry" <3', site_url=A)
    plain.folders.add(ensure_folder(user, ("Work", "a/b, c")), ensure_folder(user, ("العربية",)))
    make_subscription(user, B, CARDS, js_rendered=True)
    actions = [{"kind": "click", "selector": "button.more", "limit": 3}]
    make_subscription(user, B, (Rule("li"),), rules_typed=True, rendering="never", ignore_robots=True, actions=actions)
    tuned = make_subscription(user, full_text=True, user_agent="Mine", remove_selectors=".ad\nxpath://aside")
    Subscription.objects.filter(pk=tuned.pk).update(paused=True, interval=900, title="Tuned")
    other = make_user("other")
    assert not any(feed.notes for feed in take(other, export_opml(user)))
    assert export_opml(other) == export_opml(user)

    def settings(owner):
        names = ("url", "rules", "rules_typed", "js_rendered", "rendering", "ignore_robots", "remove_selectors")
        return {tuple(getattr(it.feed, name) for name in names) for it in owner.subscriptions.all()}

    assert settings(other) == settings(user)


def test_a_password_in_a_file_is_sealed_and_never_exported(user):
    file = opml("https://ann:s3cret@a.example/feed")
    take(user, file)
    feed = Feed.objects.get()
    assert (feed.url, feed.owner, feed.profile.password) == (A, user, "s3cret")
    make_subscription(user, B, profile=Profile(headers=(("X-Key", "s3cret"),)))
    assert "s3cret" not in export_opml(user)
    assert not any(feed.added for text in (file, export_opml(user)) for feed in take(user, text))


def test_values_longer_than_their_columns_are_cut(user):
    take(
        user,
        opml(f'<outline text="{"n" * 999}" category="{"f" * 999}" miniflux:userAgent="{"u" * 999}" xmlUrl="{A}"/>'),
    )
    subscription = user.subscriptions.get()
    subscription.full_clean()
    subscription.feed.clean_fields(exclude=["former_url_hashes"])
    subscription.folders.get().full_clean()


def test_queries_do_not_grow_with_the_file(db):
    def queries(count):
        user = make_user(f"user{count}")
        file = opml(*(f'<outline category="F{n}" xmlUrl="https://{count}.example/{n}"/>' for n in range(count)))
        with CaptureQueriesContext(connection) as captured:
            take(user, file)
            take(make_user(f"joiner{count}"), file)
            export_opml(user)
        return len(captured)

    assert queries(2) == queries(100)


def test_a_file_of_several_batches_is_taken_whole(user):
    urls = [f"https://a.example/{n}" for n in range(BATCH + 3)]
    take(user, opml(*(f'<outline text="At {url}" category="F" xmlUrl="{url}"/>' for url in urls)))
    stored = user.subscriptions.filter(folders__name="F").values_list("title", "feed__url")
    assert set(stored) == {(f"At {url}", url) for url in urls}


def test_the_commands_import_warn_and_export(user, tmp_path):
    file, out, errors = tmp_path / "feeds.opml", StringIO(), StringIO()
    file.write_text(opml(A, '<outline text="Local" xmlUrl="file:///feed.xml"/>'))
    call_command("import_opml", file, user=user.username, stdout=out, stderr=errors)
    call_command("export_opml", user=user.username, stdout=out)
    assert out.getvalue().startswith("Feeds added: 1. Already followed: 0.\n<?xml")
    assert f'xmlUrl="{A}"' in out.getvalue()
    assert "Line 3: the address of “Local” is not" in errors.getvalue()
    with pytest.raises(CommandError, match="Cannot read"):
        call_command("import_opml", tmp_path / "missing", user=user.username)
