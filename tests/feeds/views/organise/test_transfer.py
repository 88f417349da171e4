import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from feeds.jobs.foreground import poll_now
from feeds.models import Feed
from tests.support.factories import make_subscription, make_user, rss
from tests.support.opml import opml


def upload(client, name, text):
    return client.post(reverse(name), {"file": SimpleUploadedFile("file", text.encode())}, follow=True)


@pytest.mark.django_db(transaction=True)
def test_the_report_follows_the_workers_and_gives_each_feed_its_result(client, user, server):
    server["/new"] = rss("one")
    known = make_subscription(user).feed
    page = upload(client, "import_opml", opml(server.url("/new"), server.url("/missing"), known.url, "ftp://x.example"))
    assert "Fetched 1 of 3" in page.text
    assert "No worker is running" in page.text
    assert not server.hits
    poll_now(list(Feed.objects.exclude(pk=known.pk).values_list("pk", flat=True)), forced=False)
    page = client.get(reverse("import_report"))
    assert [result.outcome for result in page.context["page"]] == ["failed", "added", "known"]
    assert "404 Not Found" in page.text
    assert "Line 5" in page.text
    assert "every 2s" not in page.text


def test_a_report_and_an_export_are_their_user_s_alone(client, user):
    upload(client, "import_opml", opml("https://secret.example/feed"))
    assert "secret.example" in client.get(reverse("export_opml")).text
    client.force_login(make_user("other"))
    assert client.get(reverse("import_report")).url == reverse("transfer")
    assert "secret.example" not in client.get(reverse("export_opml")).text


def test_the_report_s_queries_do_not_grow(client, user):
    def queries(count):
        upload(client, "import_opml", opml(*(f"https://a.example/{count}/{n}" for n in range(count))))
        with CaptureQueriesContext(connection) as captured:
            client.get(reverse("import_report"))
        return len(captured)

    assert queries(2) == queries(30)


@pytest.mark.parametrize(("name", "cause"), [("import_opml", "not an OPML file"), ("import_starred", "not valid JSON")])
def test_a_wrong_file_or_none_is_explained(client, user, name, cause):
    assert cause in upload(client, name, "a,b").text
    assert "No file was chosen" in client.post(reverse(name), follow=True).text


def test_starred_entries_go_in_and_out(client, user):
    page = upload(client, "import_starred", json.dumps([{"title": "Kept"}, {}]))
    assert "Entries added: 1." in page.text
    assert "1 item had no link" in page.text
    response = client.get(reverse("export_starred"))
    assert response["Content-Disposition"] == 'attachment; filename="starred.json"'
    assert [item["title"] for item in json.loads(response.getvalue())["items"]] == ["Kept"]
