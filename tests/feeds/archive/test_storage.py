from datetime import timedelta
from io import BytesIO

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from feeds.archive import files
from feeds.archive.pruning import MIN_SMALL_FILES, prune_archive
from feeds.archive.store import content_of, export_warc
from feeds.models import ArchivedPage, ArchiveRequest, Capture, EntryState, WarcFile
from feeds.reading import marks
from slashfeed import environment
from tests.support import seaweed
from tests.support.warc import png, records_in


def stored():
    return {f"warc/{name}" for name in default_storage.listdir("warc")[1]}


def abandoned_file():
    """As a writer leaves it that dies before it has stored any capture."""
    [(file, _)] = files.write_files(0, [("part", b"x")])
    return file.name


def bodies(user):
    return {one.body for one in records_in(b"".join(export_warc(user, "a.warc.gz"))) if one.rec_type == "response"}


@pytest.fixture(params=["disk", "s3"])
def any_storage(request, settings, monkeypatch, tmp_path):
    if request.param == "disk":
        yield
        return
    with seaweed.s3_server(tmp_path) as url:
        keys = {"ACCESS_KEY": seaweed.ACCESS_KEY, "SECRET_KEY": seaweed.SECRET_KEY}
        for name, value in {"BUCKET": seaweed.BUCKET, "ENDPOINT": url, "PREFIX": "feeds", **keys}.items():
            monkeypatch.setenv(f"SLASHFEED_S3_{name}", value)
        settings.STORAGES = {**settings.STORAGES, "default": environment.storage(tmp_path / "unused")}
        assert default_storage.bucket_name == seaweed.BUCKET
        yield


def test_pages_are_written_packed_read_and_dropped(any_storage, user, post, keep, no_grace):
    keep(*(post(f"eels{n}") for n in range(MIN_SMALL_FILES)))
    before = bodies(user)
    assert len(stored()) == MIN_SMALL_FILES and len(before) == 2 * MIN_SMALL_FILES + 1

    prune_archive()
    [name] = stored()
    with default_storage.open(name) as file:
        assert records_in(file.read())[0].rec_type == "warcinfo"
    assert bodies(user) == before
    assert png("eels3") in [content_of(capture).body for capture in Capture.objects.all()]

    marks.star(user.states.exclude(entry__title="On eels3"), False)
    prune_archive()
    [name] = stored()
    with default_storage.open(name) as file:
        assert {one.body for one in records_in(file.read()) if one.rec_type == "response"} == bodies(user)
    assert len(bodies(user)) == 3

    user.subscriptions.get().feed.delete()
    prune_archive()
    assert not stored() and not WarcFile.objects.exists()


def test_a_file_is_closed_when_it_reaches_its_size(user, post, keep, monkeypatch):
    monkeypatch.setattr(files, "FILE_BYTES", 1000)
    keep(post())
    assert len(stored()) == len(bodies(user)) == 3


def test_what_was_just_written_or_just_emptied_is_left(post, keep):
    orphan = abandoned_file()
    keep(*(post(f"eels{n}") for n in range(MIN_SMALL_FILES)))
    before = stored()
    prune_archive()
    assert orphan in before < stored() and Capture.objects.values("file").distinct().count() == 1


def test_a_lost_file_is_logged_and_the_rest_is_still_tidied(post, keep, no_grace, caplog):
    keep(*(post(f"eels{n}") for n in range(MIN_SMALL_FILES)))
    default_storage.delete(lost := min(stored()))
    orphan = abandoned_file()
    prune_archive()
    assert lost in caplog.text and orphan not in stored() and len(stored()) == MIN_SMALL_FILES - 1


def test_files_that_this_database_did_not_write_are_never_removed(no_grace):
    foreign = default_storage.save("warc/20260305090000-0123456789ab.warc.gz", ContentFile(b"x"))
    abandoned_file()
    prune_archive()
    assert stored() == {foreign}


def test_a_copy_outlives_its_star_by_a_day(user, post, keep):
    keep(post())
    marks.star(user.states.all(), False)
    prune_archive()
    assert ArchivedPage.objects.exists()
    EntryState.objects.update(changed_at=timezone.now() - timedelta(hours=25))
    prune_archive()
    assert not ArchivedPage.objects.exists()


def test_a_change_of_the_setting_queues_older_entries_and_removes_nothing(settings, user, post, keep, no_grace):
    post()
    settings.ARCHIVE = "all"
    prune_archive()
    assert ArchiveRequest.objects.exists()
    keep()
    settings.ARCHIVE = "off"
    prune_archive()
    assert len(bodies(user)) == 3


def test_a_file_is_not_seen_until_it_is_whole(blobs):
    class Failing(BytesIO):
        def read(self, size=-1):
            if self.tell():
                assert default_storage.listdir("") == (["warc"], []) and not stored()
                raise OSError("The disk is full")
            return super().read(size)

    with pytest.raises(OSError, match="full"):
        default_storage.save("warc/a.warc.gz", File(Failing(bytes(200_000))))
    assert not [path for path in blobs.rglob("*") if path.is_file()]


def test_an_endpoint_without_a_bucket_stops_start_up(monkeypatch, tmp_path):
    monkeypatch.setenv("SLASHFEED_S3_ENDPOINT", "http://127.0.0.1:9000")
    with pytest.raises(ImproperlyConfigured, match="SLASHFEED_S3_BUCKET"):
        environment.storage(tmp_path)
