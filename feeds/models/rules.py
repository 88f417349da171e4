"""A listing's rules, and the copies of its page on which they are tried."""

import zlib
from dataclasses import asdict

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feeds.models.feed import Feed
from scrapers.listing.rules import FIELDS, Rule, RuleError, parse_rules
from scrapers.page import Page


class ListingRule(models.Model):
    feed = models.ForeignKey(Feed, models.CASCADE, related_name="listing_rules")
    post_selector = models.CharField(_("post selector"), max_length=1000)
    title_selector = models.CharField(_("title selector"), max_length=1000, blank=True)
    url_selector = models.CharField(_("URL selector"), max_length=1000, blank=True)
    date_selector = models.CharField(_("date selector"), max_length=1000, blank=True)
    summary_selector = models.CharField(_("summary selector"), max_length=1000, blank=True)
    image_selector = models.CharField(_("image selector"), max_length=1000, blank=True)
    author_selector = models.CharField(_("author selector"), max_length=1000, blank=True)
    next_page_selector = models.CharField(_("next page selector"), max_length=1000, blank=True)
    url_template = models.CharField(_("URL template"), max_length=1000, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.post_selector

    @property
    def rule(self) -> Rule:
        return Rule(**{name: getattr(self, name) for name in FIELDS})

    def clean(self) -> None:
        if not self.post_selector:
            return
        try:
            parse_rules(asdict(self.rule))
        except RuleError as error:
            raise ValidationError({error.field: error.reason} if error.field in FIELDS else str(error)) from None


class Snapshot(models.Model):
    """A page as it was fetched or rendered. It belongs to a feed, or to a preview."""

    feed = models.ForeignKey(Feed, models.CASCADE, null=True, related_name="snapshots")
    taken_at = models.DateTimeField(default=timezone.now)
    url = models.TextField()
    content_type = models.TextField(blank=True)
    packed_body = models.BinaryField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.taken_at:%Y-%m-%d %H:%M}"

    @classmethod
    def of(cls, page: Page) -> Snapshot:
        return cls(url=page.url, content_type=page.content_type, packed_body=zlib.compress(page.body, 3))

    @property
    def page(self) -> Page:
        return Page(self.url, zlib.decompress(self.packed_body), self.content_type)
