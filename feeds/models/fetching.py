"""The settings that change what is fetched. Whoever changes one gets a feed of their own."""

from dataclasses import asdict

from django.db import models
from django.utils.translation import gettext_lazy as _

from feeds.models.sealing import seal, unseal
from scrapers.net.profile import USER_AGENT, Profile


class FetchSettings(models.Model):
    class Rendering(models.TextChoices):
        AUTO = "auto", _("When the page needs it")
        ALWAYS = "always", _("Always")
        NEVER = "never", _("Never")

    rendering = models.CharField(_("use a browser"), max_length=10, choices=Rendering, default=Rendering.AUTO)
    ignore_robots = models.BooleanField(_("ignore robots.txt"), default=False)
    user_agent = models.CharField(_("user agent"), max_length=300, blank=True)
    sealed_secrets = models.TextField(blank=True, editable=False)
    actions = models.JSONField(_("page actions"), default=list, blank=True)

    class Meta:
        abstract = True

    @property
    def profile(self) -> Profile:
        secrets = unseal(self.sealed_secrets) if self.sealed_secrets else {}
        secrets["headers"] = tuple(map(tuple, secrets.get("headers", ())))
        return Profile(user_agent=self.user_agent or USER_AGENT, **secrets)

    @profile.setter
    def profile(self, profile: Profile) -> None:
        """The origin is sealed with the secrets, so they do not follow a feed that moves."""
        secrets = asdict(profile)
        user_agent = secrets.pop("user_agent")
        self.user_agent = "" if user_agent == USER_AGENT else user_agent
        has_any = any(value for name, value in secrets.items() if name != "origin")
        self.sealed_secrets = seal(secrets) if has_any else ""

    @property
    def render_choice(self) -> bool | None:
        """None where it is left to SlashFeed."""
        return None if self.rendering == self.Rendering.AUTO else self.rendering == self.Rendering.ALWAYS

    @property
    def is_customised(self) -> bool:
        return any(getattr(self, field.name) != field.get_default() for field in FetchSettings._meta.fields)

    def copy_settings_from(self, other: FetchSettings) -> None:
        for field in FetchSettings._meta.fields:
            setattr(self, field.name, getattr(other, field.name))
