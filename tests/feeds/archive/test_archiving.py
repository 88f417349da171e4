import gzip
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from feeds import outbound
from feeds.archive.files import StorageError
from feeds.archive.store import export_warc
from feeds.jobs.foreground import archive_now, enrich_entry_now
from feeds.models import ArchivedPage, ArchiveRequest, Capture, WarcFile
from feeds.reading import marks
from feeds.sources.moves import move
from feeds.sources.ownership import own_feed
from scrapers.net.profile import Profile
from tests.support.chromium import chromium_path
from tests.support.factories import make_subscription, make_user, rss
from tests.support.warc import picture, png, records_in, story, warcio_check
from tests.support.web import Reply


def exported(user):
    return records_in(b"".join(export_warc(user, "test.warc.gz")))


def shown(client, entry, text="archived"):
    return client.post(f"/entry/{entry.pk}/text", {"text": text}).text


def pictures(client, html):
    return [client.get(source) for source in re.findall(r'<img[^>]* src="([^"]+)"', html)]


def test_a_starred_page_is_exported_as_records_that_warcio_passes(user, server, post, keep, tmp_path):
    entry, _ = post("eels"), post("gulls")
    keep(entry)
    call_command("export_warc", tmp_path / "out.warc.gz", user="reader")
    warcio_check(tmp_path / "out.warc.gz")
    found = records_in((tmp_path / "out.warc.gz").read_bytes())
    assert [one.rec_type for one in found[:4]] == ["warcinfo", "response", "request", "metadata"]
    assert len({one.offset for one in found}) == len(found) and b"title: On eels" in found[3].body
    assert {one.url: one.body for one in found if one.rec_type == "response"} == {
        server.url("/eels"): story("eels").encode(),
        server.url("/eels.png"): png("eels"),
        server.url("/site.css"): b"p { color: teal }",
    }


def test_the_download_and_a_plain_export_hold_the_same_records(client, post, keep, tmp_path):
    keep(post())
    assert "1 page," in client.get("/transfer/").text
    call_command("export_warc", tmp_path / "out.warc", user="reader")
    plain, download = (tmp_path / "out.warc").read_bytes(), client.get("/transfer/archive.warc.gz").getvalue()
    assert plain.startswith(b"WARC/1.0") and len(records_in(plain)) == 8
    assert [one.body for one in records_in(plain)] == [one.body for one in records_in(download)]


def test_an_export_that_fails_leaves_the_earlier_one(post, keep, blobs, tmp_path):
    keep(post())
    with pytest.raises(CommandError, match="Cannot write"):
        call_command("export_warc", tmp_path / "no/folder.warc.gz", user="reader")
    (blobs / WarcFile.objects.get().name).unlink()
    (earlier := tmp_path / "out.warc.gz").write_bytes(b"earlier")
    with pytest.raises(StorageError, match="storage failed"):
        call_command("export_warc", earlier, user="reader")
    assert earlier.read_bytes() == b"earlier" and not list(tmp_path.glob(".*"))


def test_a_compressed_page_is_stored_decoded_with_its_true_length(user, server, post, keep):
    entry, packed = post(), gzip.compress(story("eels").encode())
    server["/eels"] = Reply(packed, headers={"Content-Encoding": "gzip"})
    keep(entry)
    headers = exported(user)[1].http_headers
    assert (headers["Content-Encoding"], headers["Content-Length"]) == (None, str(len(story("eels"))))
    assert headers["X-Archive-Orig-Content-Encoding"] == "gzip"
    assert headers["X-Archive-Orig-Content-Length"] == str(len(packed))


def test_secrets_go_to_the_feeds_origin_alone_and_into_no_record(server, make_server, feed, post, keep, blobs):
    other, entry = make_server("127.0.0.2"), post()
    feed.profile = Profile(server.origin, username="me", password="hush", cookies="a=hush", headers=(("X-K", "hush"),))
    feed.save()
    handed_out = {"Set-Cookie": "b=hush", "X-Session": "hush"}
    server["/eels"] = Reply(status=302, headers={"Location": "/moved", **handed_out})
    server["/moved"] = Reply(story("eels", f'<img src="{other.url("/a.png")}">'), headers=handed_out)
    other["/a.png"] = picture()
    keep(entry)
    sent = server.hits_on("/moved")[0].headers
    assert sent["X-K"] == "hush" and "hush" not in str(other.hits_on("/a.png")[0].headers)
    stored = gzip.decompress((blobs / WarcFile.objects.get().name).read_bytes())
    assert b"hush" not in stored and sent["Authorization"].encode() not in stored
    assert f"Location: {server.url('/moved')}".encode() in stored


def test_when_the_site_is_gone_the_reader_shows_the_copy_with_its_pictures(client, server, post, keep):
    entry = post(content=f'<p>Part 0 on eels</p><img src="{server.url("/teaser.png")}">')
    server["/teaser.png"] = picture(1)
    server["/eels"] = story("eels", '<img src="/eels.png" onerror="alert(1)"><script>alert(2)</script>')
    keep(entry)
    server.routes.clear()
    html = client.get(f"/entry/{entry.pk}/").text
    assert 'value="archived"' in html and [one.content for one in pictures(client, html)] == [png(1)]
    enrich_entry_now(entry)
    for html in (shown(client, entry), client.get(f"/entry/{entry.pk}/awaited").text):
        [image] = pictures(client, html)
        assert "Archived on" in html and "Part 7 on eels" in html and "alert" not in html
        assert image.content == png("eels") and "sandbox" in image["Content-Security-Policy"]
    page_itself = Capture.objects.order_by("pk")[0]
    assert client.get(f"/entry/{entry.pk}/archive/{page_itself.pk}").status_code == 404


def test_another_reader_of_the_feed_learns_nothing_of_the_star(client, feed, post, keep):
    other = make_user("other")
    make_subscription(other, feed.url)
    keep(entry := post())
    [address] = re.findall(r'src="([^"]+)"', shown(client, entry))
    client.force_login(other)
    assert "rchived" not in shown(client, entry) and client.get(address).status_code == 404
    assert [one.rec_type for one in exported(other)] == ["warcinfo"]


def test_feeds_of_different_owners_share_no_record(server, post, keep):
    other = make_user("other")
    theirs = own_feed(make_subscription(other, server.url("/theirs")))
    keep(post("eels"), post("gulls"))
    keep(post("eels", theirs), user=other)
    assert not Capture.objects.filter(pages__entry__feed=theirs).exclude(file__owner_key=other.pk).exists()
    assert Capture.objects.count() == 5 + 3


def test_the_copy_follows_a_reader_to_a_feed_of_their_own(client, user, feed, post, keep):
    make_subscription(make_user("other"), feed.url)
    keep(post())
    moved = own_feed(user.subscriptions.get()).entries.get()
    assert [one.content for one in pictures(client, shown(client, moved))] == [png("eels")]


def test_the_copy_survives_when_its_feed_turns_out_to_be_another(client, server, feed, post, keep):
    twin = make_subscription(make_user("other"), server.url("/new")).feed
    keep(post())
    heir = post(feed=twin)
    move(feed.pk, twin.url)
    assert [one.content for one in pictures(client, shown(client, heir))] == [png("eels")]


@pytest.mark.parametrize(("setting", "count"), [("off", 0), ("starred", 1), ("all", 2)])
def test_refresh_archives_what_the_setting_asks_for(settings, user, server, post, setting, count):
    settings.ARCHIVE = setting
    marks.star(user.states.filter(entry=post()))
    server["/feed"], server["/gulls"] = rss("gulls"), story("gulls")
    call_command("refresh", all=True)
    assert ArchivedPage.objects.count() == count and not ArchiveRequest.objects.exists()


def test_by_default_new_entries_cost_no_query_of_the_archive(post):
    with CaptureQueriesContext(connection) as queries:
        post()
    assert queries and not [query for query in queries if "feeds_archive" in query["sql"]]


def test_a_star_that_is_taken_off_in_time_costs_no_request(user, server, post):
    post()
    marks.star(user.states.all())
    marks.star(user.states.all(), False)
    archive_now(None)
    assert server.hits == [] and not ArchiveRequest.objects.exists()


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        ("/eels", Reply("gone", 404), "404"),
        ("/eels", "<title>Before you continue</title><p>We use cookies. <button>Accept all</button>", "consent"),
        ("/robots.txt", Reply("User-agent: *\nDisallow: /", type="text/plain"), "robots.txt"),
    ],
)
def test_a_page_that_cannot_be_had_says_why(client, server, post, keep, path, reply, cause):
    entry = post()
    server[path] = reply
    keep(entry)
    assert cause in client.get(f"/entry/{entry.pk}/").text.partition("Not archived.")[2]
    assert not ArchivedPage.objects.exists() and ArchiveRequest.objects.get().due_at is None


def test_starring_again_tries_again(user, server, post, keep):
    entry = post()
    server["/eels"] = Reply("gone", 404)
    keep(entry)
    server["/eels"] = story("eels")
    marks.star(user.states.all(), False)
    keep(entry)
    assert "Part 7" in ArchivedPage.objects.get().html


def test_a_picture_that_fails_for_now_is_added_later(server, post, keep):
    entry = post()
    server["/eels.png"] = Reply(status=500)
    keep(entry)
    assert ArchivedPage.objects.get().pictures == {}
    server["/eels.png"] = picture()
    ArchiveRequest.objects.update(due_at=timezone.now())
    archive_now(None)
    assert list(ArchivedPage.objects.get().pictures) == [server.url("/eels.png")]
    assert not ArchiveRequest.objects.exists()


def test_a_storage_that_cannot_be_written_puts_the_page_off(post, keep, blobs):
    blobs.write_text("a file, where the folder should be")
    keep(post())
    request = ArchiveRequest.objects.get()
    assert "storage failed" in request.problem and request.due_at > timezone.now() and not request.failures


def test_a_page_built_by_scripts_is_kept_as_a_resource(settings, user, server, post, keep):
    chromium_path()
    settings.RENDERER = "local"
    entry = post()
    server["/eels"] = '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
    server["/app.js"] = Reply(f"document.getElementById('root').innerHTML = `{story('eels')}`", type="text/javascript")
    outbound.close()
    try:
        keep(entry)
    finally:
        outbound.close()
    kept = {one.rec_type: one.body for one in exported(user) if one.url == entry.url}
    assert b"Part 7" in kept["resource"] and b"Part 7" not in kept["response"]
    assert list(ArchivedPage.objects.get().pictures) == [server.url("/eels.png")]
