"""Two web servers and three groups of workers on one PostgreSQL."""

import httpx
import pytest

from tests.end_to_end.newsroom import Newsroom, catch_up, make_due, stored_titles
from tests.support.instance import Instance
from tests.support.parts import free_port, wait_for

INTERVAL = 0.3


@pytest.mark.slow
def test_no_feed_is_fetched_twice_sites_keep_their_pace_and_losing_a_group_loses_nothing(
    tmp_path, make_server, postgres_url
):
    newsroom = Newsroom([make_server(f"127.0.0.{number}") for number in range(2, 8)], 120)
    with Instance(tmp_path, DATABASE_URL=postgres_url, SLASHFEED_SITE_INTERVAL=str(INTERVAL)) as instance:
        instance.migrate()
        # The turns as the database granted them: when a request then arrives depends on the load.
        instance.query("""
            CREATE TABLE turns (site text, next timestamptz);
            CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN INSERT INTO turns VALUES (NEW.name, NEW.next_request_at); RETURN NEW; END $$;
            CREATE TRIGGER note AFTER UPDATE OF next_request_at ON feeds_site FOR EACH ROW EXECUTE FUNCTION note()
        """)
        webs = [instance.url.removeprefix("http://"), f"127.0.0.1:{free_port()}"]
        for address in webs:
            instance.start("web", "--bind", address)
        groups = [instance.start("worker", "fetch") for _ in range(3)]
        wait_for(lambda: instance.query("SELECT count(*) FROM feeds_workergroup") == [(3,)])
        with newsroom.subscribe(instance) as api:
            wait_for(lambda: stored_titles(instance) == newsroom.titles(), 120, pause=0.5)
            assert {api.get(f"http://{web}/v1/entries", timeout=60).json()["total"] for web in webs} == {120}

        hits = [hit for server in newsroom.servers for hit in server.hits]
        assert sorted(hit.path for hit in hits if hit.path.endswith(".xml")) == sorted(
            httpx.URL(u).path for u in newsroom.urls
        )
        gaps = "SELECT next - lag(next) OVER (PARTITION BY site ORDER BY next) AS gap FROM turns"
        [(turns, least)] = instance.query(f"SELECT count(*), min(gap) FROM ({gaps}) AS gaps")
        assert turns >= len(hits) and least.total_seconds() >= INTERVAL

        for number in newsroom.posts:
            newsroom.publish(number)
        make_due(instance)
        wait_for(lambda: instance.query("SELECT 1 FROM feeds_lease WHERE started_at IS NOT NULL AND lane = 'xml'"))
        groups[0].kill()
        catch_up(instance, newsroom)
