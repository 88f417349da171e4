from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import CommandParser

from feeds.jobs.dispatch import start_first_poll
from feeds.management import base
from feeds.management.rules_file import read_rules
from feeds.models import Feed
from feeds.sources.previews import draft_feed, follow_source, means_for, urls_for
from feeds.sources.subscriptions import follow
from feeds.sources.visitor import Visitor
from scrapers.preview.source import Way
from scrapers.preview.survey import survey


class Command(base.Command):
    help = "Follows a feed or a page for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", help="a feed, a site, or a page that lists posts")
        parser.add_argument("--user", required=True, metavar="NAME")
        parser.add_argument("--rules", metavar="FILE", help="listing rules as JSON; without it they are inferred")
        parser.add_argument("--js", action="store_true", help="always render the page in a browser")
        parser.add_argument("--full-text", action="store_true", help="fetch each entry's page for its full text")
        parser.add_argument("--ignore-robots", action="store_true", help="read the page even if robots.txt objects")

    def handle(self, *args: Any, **options: Any) -> None:
        user, rules, full_text = base.user_named(options["user"]), read_rules(options["rules"]), options["full_text"]
        rendering = Feed.Rendering.ALWAYS if options["js"] else Feed.Rendering.AUTO
        wanted = Feed(rendering=rendering, ignore_robots=options["ignore_robots"])
        urls = urls_for(options["url"], wanted)
        if rules and options["js"]:
            # Nothing is left to find out, so the render can wait for a worker.
            settings.GUARD.resolve(urlsplit(urls[0]).hostname or "", 0)
            draft = draft_feed(urls[0], wanted, rules, rules_typed=True)
            subscription, created = follow(user, draft, rules, full_text=full_text)
        else:
            with Visitor(paced=False, patient=True) as visitor:
                found = survey(urls, means_for(wanted, visitor, rules), rules, False if rules else wanted.render_choice)
            source = found.unasked()
            subscription, created = follow_source(user, source, wanted, full_text=full_text, rules_typed=bool(rules))
            site_wide = [f"Following the whole site's feed. {found.note}"] if source.way is Way.SITE_FEED else []
            for warning in (*site_wide, *source.warnings):
                self.stderr.write(f"Warning: {warning}")
        feed = Feed.objects.get(pk=subscription.feed_id)
        if created:
            start_first_poll(feed)
        self.stdout.write(
            f"{'Subscribed' if created else 'Already subscribed'} to {base.printable(feed)} (feed {feed.pk})."
        )
