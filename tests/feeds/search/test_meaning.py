import json
from dataclasses import replace

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from feeds.jobs import embed
from feeds.jobs.dispatch import dispatch, run_task
from feeds.jobs.foreground import embed_now
from feeds.jobs.upkeep import start_clock
from feeds.models import Embedding, EmbeddingRequest, Entry, EntryState, Lease
from feeds.search import find as finding
from feeds.search import meaning
from feeds.sources.full_text import store_article
from scrapers.article.article import Article
from scrapers.embedding.embedder import EmbedSettings
from scrapers.extensions import register
from tests.support.factories import add_entries, make_subscription, make_user, rss
from tests.support.meaning import MINILM, minilm, turn_on
from tests.support.polling import poll
from tests.support.web import Reply

VET = "The vet says that puppies need their vaccinations"
KENNEL = "Kennels ask that puppies have had their vaccinations"
RATES = "The central bank raises interest rates again"
BREAD = "Baking sourdough loaves at home"
DOGS = "immunising young dogs"
KEY = "a-key-that-must-stay-secret"


@pytest.fixture
def on(settings):
    turn_on(settings)


@pytest.fixture
def endpoint(settings, server):
    """The real model behind OpenAI's API. It lists the vectors backwards, and refuses a text that says so."""

    def answer(hit):
        texts = json.loads(hit.body)["input"]
        if any("refuse me" in text for text in texts):
            return Reply("Too long", 400)
        data = [{"index": at, "embedding": vector} for at, vector in enumerate(minilm().embed(texts))]
        return json.dumps({"data": data[::-1]})

    server["/v1/embeddings"] = answer
    turn_on(settings, "openai", EmbedSettings("minilm", server.url("/v1"), KEY))
    return server


def embedded(feed, *items):
    entries = add_entries(feed, *items)
    embed_now()
    return entries


def best(user, query, limit=50):
    """The titles on every page."""
    ids, cursor = [], ""
    while True:
        results = finding.find(user, query, by_relevance=True, cursor=cursor, limit=limit)
        ids += [hit.entry_id for hit in results.hits]
        if not (cursor := results.cursor):
            return [Entry.objects.get(pk=key).title for key in ids]


def test_a_paraphrase_finds_its_entry_by_relevance_and_not_by_date(on, user, feed):
    embedded(feed, RATES, VET, BREAD)
    assert best(user, DOGS) == [VET]
    assert best(user, "borrowing money gets more expensive") == [RATES]
    assert not finding.find(user, DOGS).hits


def test_an_entry_with_the_words_comes_before_a_nearer_one_without(on, user, feed):
    aside = "Council minutes: parking, bins, street lights, dogs and the budget"
    embedded(feed, "Puppies and hounds", aside)
    assert best(user, "dogs") == [aside, "Puppies and hounds"]


@pytest.mark.parametrize(
    ("more", "found"),
    [
        ("", {VET, KENNEL}),
        ("-kennel", {VET}),
        ('"vet says"', {VET}),
        ('"kennel"', set()),
        ("title:kennel", {KENNEL}),
        ("is:starred", {KENNEL}),
        ("before:2001", set()),
        ("feed:nowhere", set()),
    ],
)
def test_all_but_the_plain_words_must_still_be_met(on, user, feed, more, found):
    _, kennel, _ = embedded(feed, VET, KENNEL, RATES)
    EntryState.objects.filter(entry=kennel).update(starred=True)
    assert set(best(user, f"{DOGS} {more}")) == found


@pytest.mark.parametrize("windows", [(200,), (1, 2)])
def test_entries_of_other_users_and_hidden_ones_are_never_found(on, user, feed, monkeypatch, windows):
    monkeypatch.setattr(meaning, "_WINDOWS", windows)
    embedded(make_subscription(make_user("other")).feed, *(f"Immunising young dogs, part {n}" for n in range(4)))
    _, hidden = embedded(feed, VET, KENNEL)
    EntryState.objects.filter(entry=hidden).update(hidden=True)
    assert best(user, DOGS) == [VET]


def test_paging_gives_each_entry_once(on, user, feed, monkeypatch):
    monkeypatch.setattr(finding, "RANKED", 2)
    monkeypatch.setattr(meaning, "NEAREST", 3)
    titles = [*(f"Bins, parking, dogs and budget {n}" for n in range(5)), "Puppies", "Dogs", "Our dogs"]
    embedded(feed, *titles)
    assert sorted(best(user, "dogs", limit=2)) == sorted(titles)


def test_the_full_text_replaces_the_meaning_of_the_teaser(on, user, feed):
    (entry,) = embedded(feed, "Puppies")
    assert best(user, "dogs") == ["Puppies"]
    Entry.objects.update(title="Notes")
    store_article(entry, Article(entry.url, "", f"<p>{RATES}</p>"))
    embed_now()
    assert best(user, "borrowing money gets more expensive") == ["Notes"]
    assert best(user, "dogs") == []


def test_text_that_arrives_during_a_batch_is_not_lost(on, user, feed, monkeypatch):
    (entry,) = add_entries(feed, "Notes")
    read = embed.stored_documents

    def read_then_change(ids):
        monkeypatch.undo()
        documents = read(ids)
        store_article(entry, Article(entry.url, "", f"<p>{VET}</p>"))
        return documents

    monkeypatch.setattr(embed, "stored_documents", read_then_change)
    embed_now()
    assert best(user, DOGS) == ["Notes"]


def test_workers_embed_what_is_missing_at_start_up_and_everything_for_a_new_model(settings, user, feed):
    add_entries(feed, VET, RATES)
    (folder,) = minilm() and MINILM.folder.glob("*/snapshots/*")
    for embedding in (MINILM, replace(MINILM, model=str(folder))):
        turn_on(settings, embedding=embedding)
        assert best(user, DOGS) == []
        start_clock()
        dispatch()
        run_task(Lease.objects.get(lane="embed").pk)
        assert best(user, DOGS) == [VET]
    start_clock()
    assert (Embedding.objects.count(), EmbeddingRequest.objects.count()) == (2, 0)


def test_reindex_embeds_everything_anew(on, user, feed):
    embedded(feed, RATES)
    Entry.objects.update(title=VET)
    call_command("reindex")
    assert best(user, DOGS) == [VET]


@pytest.mark.django_db(transaction=True)
def test_while_it_is_off_its_tables_are_never_touched(user, server, client):
    server["/feed"] = rss("puppies")
    feed = make_subscription(user, server.url("/feed")).feed
    client.force_login(user)
    with CaptureQueriesContext(connection) as queries:
        start_clock()
        poll(feed)
        dispatch()
        assert best(user, "puppies") == ["puppies"]
    assert not [query for query in queries if "embedding" in query["sql"]]
    entry = feed.entries.get()
    assert "/related" not in client.get(f"/entry/{entry.pk}/").text
    assert client.get(f"/entry/{entry.pk}/related").status_code == 404


def test_related_entries_are_the_users_own_and_other_stories(on, user, feed, client):
    (theirs,) = embedded(make_subscription(make_user("other")).feed, "Vaccinations for puppies, says a vet")
    vet, copy, *_ = embedded(feed, VET, "Puppies need vaccinations, vets say", KENNEL, RATES)
    EntryState.objects.filter(entry__in=[vet, copy]).update(story=vet.pk)
    assert [row.title for row in meaning.related_rows(vet.states.get())] == [KENNEL]
    client.force_login(user)
    assert KENNEL not in client.get(f"/entry/{vet.pk}/").text
    assert KENNEL in client.get(f"/entry/{vet.pk}/related").text
    assert client.get(f"/entry/{theirs.pk}/related").status_code == 404


def test_an_endpoint_is_sent_one_batch_with_the_model_and_key(endpoint, user, feed, settings):
    settings.SITE_INTERVAL = 60
    embedded(feed, RATES, VET, BREAD)
    (hit,) = endpoint.hits
    assert (json.loads(hit.body)["model"], hit.headers["Authorization"]) == ("minilm", f"Bearer {KEY}")
    assert best(user, DOGS) == [VET]


@pytest.mark.parametrize(
    "reply",
    [Reply(f"Bad key {KEY}", 401), "<html>", '{"data": []}', '{"data": [{"index": 0, "embedding": [NaN]}]}', None],
)
def test_with_the_endpoint_down_words_still_find_and_entries_wait(endpoint, user, feed, caplog, reply):
    embedded(feed, VET)
    endpoint["/v1/embeddings"] = reply
    if reply is None:
        endpoint.close()
    assert best(user, "puppies") == [VET]
    asked = len(endpoint.hits)
    assert best(user, DOGS) == []
    assert len(endpoint.hits) == asked
    embedded(feed, RATES)
    assert EmbeddingRequest.objects.get(lease=None, failures=0).due_at > timezone.now()
    assert "Searching by words alone" in caplog.text
    assert KEY not in caplog.text


def test_a_text_that_is_refused_does_not_hold_up_its_batch(endpoint, user, feed):
    _, refused, _ = embedded(feed, VET, "refuse me", RATES)
    assert Embedding.objects.count() == 2
    assert list(EmbeddingRequest.objects.values_list("entry", "failures")) == [(refused.pk, 1)]


def test_a_model_that_cannot_be_loaded_is_named(settings, user, feed, tmp_path, caplog):
    turn_on(settings, embedding=EmbedSettings(str(tmp_path)))
    embedded(feed, VET)
    assert best(user, "puppies") == [VET]
    assert f"{tmp_path} could not be loaded" in caplog.text


class Vowels:
    def __init__(self, settings):
        pass

    def embed(self, texts):
        return [[text.count(vowel) for vowel in "aeiou"] for text in texts]


def test_an_operators_embedder_is_used(settings, user, feed, request):
    request.addfinalizer(lambda: register(""))
    register(f"embedder:vowels={__name__}.Vowels")
    turn_on(settings, "vowels")
    embedded(feed, "banana", "igloo")
    assert best(user, "salad") == ["banana"]
