import gzip
import re
import shutil
import subprocess
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from feeds.archive.store import export_warc
from feeds.jobs.foreground import archive_now
from feeds.models import Capture, Entry, Feed, WarcFile
from feeds.search.find import matching
from tests.support.factories import make_user
from tests.support.parts import missing
from tests.support.warc import picture, png, record, response, story, warcio_check, zipped
from tests.support.web import Reply, redirect


@pytest.fixture
def load(user, tmp_path, capsys):
    """Imports files with these contents, and gives what the command printed."""

    def load(*contents, user="reader"):
        paths = [tmp_path / f"{n}.warc.gz" for n in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        call_command("import_warc", *paths, user=user)
        return capsys.readouterr()

    return load


def pictures(client, entry):
    html = client.get(f"/entry/{entry.pk}/").text
    return [client.get(source).content for source in re.findall(r'<img[^>]* src="([^"]+)"', html)]


def test_wgets_file_becomes_searchable_entries_with_their_pictures(client, settings, user, server, load, tmp_path):
    if not shutil.which("wget"):
        missing("wget")
    server["/eels"], server["/eels.png"], server["/old"] = story("eels"), redirect("/big.png"), redirect("/gulls")
    server["/gulls"] = Reply(gzip.compress(story("gulls").encode()), headers={"Content-Encoding": "gzip"})
    server["/big.png"], server["/gulls.png"] = picture(1), picture(2)
    server["/site.css"] = Reply("p { color: teal }", type="text/css")
    addresses = [server.url(path) for path in ("/eels", "/old", "/missing")]
    options = ["--no-config", "--no-proxy", "--quiet", "--page-requisites", "--compression=auto", "--warc-file=crawl"]
    subprocess.run(["wget", *options, *addresses], cwd=tmp_path)
    server.hits.clear()
    settings.ARCHIVE = "all"

    out, err = load((tmp_path / "crawl.warc.gz").read_bytes())
    archive_now(None)
    assert "Pages added: 2." in out and not err
    entry = matching(user, "eels").get().entry
    assert (entry.title, entry.feed.owner, entry.feed.feed_type) == ("On eels", user, Feed.Type.IMPORTED)
    assert pictures(client, entry) == [png(1)] and pictures(client, matching(user, "gulls").get().entry) == [png(2)]
    assert server.hits == []
    call_command("export_warc", tmp_path / "out.warc.gz", user="reader")
    warcio_check(tmp_path / "out.warc.gz")


def test_our_own_export_comes_back_whole_for_another_user_and_adds_nothing_for_the_same(client, user, post, keep, load):
    published = datetime(2020, 1, 2, 3, 4, tzinfo=UTC)
    keep(post(author="Zoë", published=published))
    data = b"".join(export_warc(user, "a.warc.gz"))
    assert "Pages added: 0. Already here: 1." in load(data).out
    client.force_login(other := make_user("other"))
    load(data, user="other")
    entry = other.states.get().entry
    assert (entry.title, entry.author, entry.published, entry.feed.owner) == ("On eels", "Zoë", published, other)
    assert pictures(client, entry) == [png("eels")] and user.states.count() == 1


def test_importing_twice_adds_nothing_and_nor_does_another_visit_that_found_the_same_text(load):
    first, second = (response("https://example.org/eels", story("eels") + f"<!-- {n} -->") for n in range(2))
    assert "Pages added: 1. Already here: 1." in load(zipped(first, second)).out
    counts = [model.objects.count() for model in (Entry, Capture, WarcFile)]
    assert "Pages added: 0. Already here: 2." in load(first + second).out
    assert [model.objects.count() for model in (Entry, Capture, WarcFile)] == counts


def test_a_picture_is_found_in_another_file_behind_a_revisit_and_in_another_size(client, load):
    images = '<img src="/small.png" srcset="/large.png 1400w"><p>And</p><img src="/again.png">'
    digest = {"WARC_Payload_Digest": "none:1"}
    load(
        response("https://example.org/eels", story("eels", images)),
        response("https://example.org/small.png", png(1), "image/png")
        + response("https://example.org/again.png", b"", "image/png", kind="revisit", **digest)
        + response("https://example.org/first.png", png(2), "image/png", **digest),
    )
    assert pictures(client, Entry.objects.get()) == [png(1), png(2)]


def test_a_page_gets_the_picture_that_was_fetched_closest_to_it(client, load):
    versions = [
        response("https://example.org/eels.png", png(year), "image/png", WARC_Date=f"{year}-01-01T00:00:00Z")
        for year in (2020, 2024, 2026)
    ]
    load(zipped(*versions, response("https://example.org/eels", story("eels"))))
    assert pictures(client, Entry.objects.get()) == [png(2024)]


def test_a_rendered_page_stands_for_its_response(load):
    shell = response("https://example.org/eels", '<html><body><div id="root"></div></body></html>')
    rendered = record("https://example.org/eels", story("eels").encode(), "resource", Content_Type="text/html")
    assert "Pages added: 1. Already here: 0. With no article: 0." in load(shell + rendered).out


def test_an_articles_further_pages_are_part_of_it(load):
    first = story("eels").replace("</article>", '</article><a rel="next" href="/eels?page=2">Next</a>')
    load(response("https://example.org/eels", first) + response("https://example.org/eels?page=2", story("elvers")))
    assert "elvers" in Entry.objects.get().body.feed_html


def test_another_tools_cookies_and_scripts_are_not_kept(client, user, load):
    page = story("eels", "<script>alert(1)</script>")
    load(response("https://me:hush@example.org/eels", page, headers="Set-Cookie: a=hush\r\n"))
    assert b"hush" not in gzip.decompress(b"".join(export_warc(user, "a.warc.gz")))
    html = client.get(f"/entry/{Entry.objects.get().pk}/").text
    assert "Part 7" in html and "alert" not in html and "hush" not in html


def test_damage_is_reported_and_the_rest_is_kept(load):
    eels, gulls, terns = (zipped(response(f"https://example.org/{n}", story(n))) for n in ("eels", "gulls", "terns"))
    out, err = load(eels + gulls[:-20] + terns)
    assert set(Entry.objects.values_list("title", flat=True)) == {"On eels", "On terns"}
    assert "Damaged records: 1." in out and f"at byte {len(eels)} (https://example.org/gulls)" in err


def test_a_file_that_is_no_warc_fails_the_command_but_not_the_other_files(settings, load, capsys):
    with pytest.raises(CommandError, match="1 of 2 files"):
        load(b"<html>", response("https://example.org/eels", story("eels")))
    assert "no WARC record" in capsys.readouterr().err and Entry.objects.count() == 1
    assert not list(settings.DATA_DIR.glob("import-*"))
