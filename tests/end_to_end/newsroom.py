"""Many feeds that keep changing, and an instance that follows them."""

import httpx

from tests.support.factories import rss
from tests.support.parts import wait_for

STUCK = "SELECT count(*) FROM feeds_feed WHERE lease_id IS NOT NULL OR state != 'ok'"


class Newsroom:
    def __init__(self, servers, count):
        self.servers, self.posts = servers, {number: [] for number in range(count)}
        self.urls = [servers[number % len(servers)].url(f"/{number}.xml") for number in self.posts]
        for number, posts in self.posts.items():
            servers[number % len(servers)][f"/{number}.xml"] = lambda hit, posts=posts: rss(*posts)
            self.publish(number)

    def publish(self, number):
        self.posts[number].insert(0, f"feed-{number}-post-{len(self.posts[number])}")

    def titles(self):
        return sorted(title for posts in self.posts.values() for title in posts)

    def subscribe(self, instance):
        """Returns an API client for the new user."""
        instance.add_user()
        outlines = "".join(f'<outline type="rss" xmlUrl="{url}"/>' for url in self.urls)
        (instance.folder / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        instance.run("import_opml", "feeds.opml", "--user", "admin")
        token = instance.run("api_token", "admin").stdout.split()[-1]
        return httpx.Client(base_url=f"{instance.url}/v1", headers={"X-Auth-Token": token}, trust_env=False, timeout=5)


def make_due(instance, which="true"):
    """Stands in for the hours that would pass."""
    instance.query(f"UPDATE feeds_feed SET due_at = '2020-01-01' WHERE lease_id IS NULL AND {which}")


def stored_titles(instance):
    return sorted(title for (title,) in instance.query("SELECT title FROM feeds_entry WHERE title LIKE 'feed-%'"))


def catch_up(instance, newsroom, seconds=180):
    """Waits until every post is stored, and no feed is leased or failing."""

    def is_done():
        if missing := set(newsroom.titles()) - set(stored_titles(instance)):
            urls = {newsroom.urls[int(title.split("-")[1])] for title in missing}
            make_due(instance, "url IN ({})".format(", ".join(f"'{url}'" for url in urls)))
        make_due(instance, "state != 'ok'")
        return not missing and instance.query(STUCK) == [(0,)]

    wait_for(is_done, seconds, pause=0.5)
    assert stored_titles(instance) == newsroom.titles()
