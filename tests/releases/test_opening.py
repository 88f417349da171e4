import json
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.releases import harbour
from tests.releases.reader import signed_in
from tests.support.instance import Instance

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


@pytest.fixture
def site(server):
    """The setting that sends requests to the site as it was, though it had another port then."""
    server.answer = harbour.answer
    return {"SLASHFEED_PROXY_URL": server.origin}


def test_this_version_has_left_its_data_for_later_ones():
    assert version("slashfeed") in [release.name for release in RELEASES], "run: python -m tests.releases"


@every_release
def test_its_data_folder_is_migrated_with_nothing_lost(release, tmp_path, site):
    shutil.unpack_archive(release / "data.zip", tmp_path / "data")
    with Instance(tmp_path, DATABASE_URL="", **site) as instance:
        instance.run("migrate")
        check_everything(instance, release)


@every_release
@pytest.mark.slow
def test_its_backup_is_restored_with_nothing_lost(release, tmp_path, site):
    with Instance(tmp_path, **site) as instance:
        instance.run("restore", release / "backup.zip")
        check_everything(instance, release)


@every_release
@pytest.mark.slow
def test_its_warc_file_is_imported(release, tmp_path):
    with Instance(tmp_path) as instance:
        instance.migrate()
        instance.add_user("cy")
        instance.run("import_warc", release / "archive.warc.gz", "--user", "cy")
        with signed_in(instance, "cy", instance.run("api_token", "cy").stdout.split()[-1]) as cy:
            [entry] = cy.entries("search=dredger").values()
            assert (entry["title"], entry["published_at"]) == ("Dredging begins", "2026-03-20T09:00:00Z")
            check_archived_page(cy, entry)


def check_everything(instance, release):
    secrets = json.loads((release / "secrets.json").read_text())
    with signed_in(instance, "ada", secrets["token"]) as ada:
        check_users(ada, instance)
        check_subscriptions(ada)
        check_entries(ada)
        check_lists(ada, secrets["published"])
        check_archived_page(ada, ada.entries()["Dredging begins"])
    # The sealed password opens its feed, the rules find their posts, and all that comes is recognised.
    assert "3 feeds, 0 new entries, 0 put off, 0 failed" in instance.run("refresh", "--all").stdout


def check_users(ada, instance):
    users = [(user["username"], user["is_admin"], user["timezone"]) for user in ada.api("users")]
    assert users == [("ada", True, "Europe/Lisbon"), ("ben", False, "UTC")]
    bens_token = {"X-Auth-Token": instance.run("api_token", "ben").stdout.split()[-1]}
    bens = ada.get("/v1/entries", headers=bens_token).json()["entries"]
    assert [(entry["status"], entry["starred"]) for entry in bens] == [("unread", False)] * 4


def check_subscriptions(ada):
    feeds = {feed["title"]: feed for feed in ada.api("feeds")}
    folders = {title: feed["category"]["title"] for title, feed in feeds.items()}
    assert folders == {"My tides": "Coast / Water", "For keepers": "Uncategorized", "Notices": "Uncategorized"}
    listing = ada.api(f"feeds/{feeds['Notices']['id']}/rules")
    assert [{name: value for name, value in rule.items() if value} for rule in listing["rules"]] == [harbour.RULES]
    assert not listing["inferred"]


def check_entries(ada):
    entries = ada.entries()
    assert {title: (entry["status"], entry["starred"], entry["tags"]) for title, entry in entries.items()} == {
        "Dredging begins": ("unread", True, []),
        "Café on the quay": ("unread", False, []),
        "Spring tides": ("read", False, []),
        "The lamp rota": ("unread", False, []),
        "Slipway closed": ("read", False, []),
        "Moorings for sale": ("unread", False, []),
        "Ferry timetable": ("unread", False, ["Travel"]),
    }
    cafe = entries["Café on the quay"]
    assert ("A word on Café on the quay." in cafe["content"], cafe["published_at"]) == (True, "2026-03-19T09:00:00Z")
    assert harbour.FULL_TEXT in ada.api(f"entries/{entries['Dredging begins']['id']}/fetch-content")["content"]
    assert list(ada.entries("search=cafe")) == ["Café on the quay"]
    assert list(ada.entries("search=dredger")) == ["Dredging begins"]


def check_lists(ada, published):
    for path, text in (
        ("/filters/", "title:sponsored"),
        ("/filters/", "Boats"),
        ("/filters/hidden/", "Sponsored: rope"),
        ("/notifications/", "Bell"),
        ("/sidebar", "Sea level"),
    ):
        assert text in ada.get(path).text, path
    assert [item["title"] for item in ada.get(published).json()["items"]] == ["Dredging begins"]


def check_archived_page(reader, entry):
    page = reader.submit(f"/entry/{entry['id']}/text", 200, text="archived").text
    assert harbour.FULL_TEXT in page
    assert reader.get(re.search(r"/entry/\d+/archive/\d+", page)[0]).content == harbour.PICTURE
