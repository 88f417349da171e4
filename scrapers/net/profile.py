"""How SlashFeed presents itself for one feed."""

from dataclasses import dataclass, field
from importlib.metadata import version

from w3lib.http import basic_auth_header

from scrapers.net.sites import origin_of

PRODUCT = "SlashFeed"
USER_AGENT = f"Mozilla/5.0 (compatible; {PRODUCT}/{version('slashfeed')}; self-hosted feed reader)"


@dataclass(frozen=True)
class Profile:
    """The user agent goes to every host. All else is secret, and goes to `origin` alone."""

    origin: str = ""
    user_agent: str = USER_AGENT
    username: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    cookies: str = field(default="", repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def belongs_to(self, url: str) -> bool:
        """The same host's https counts as the origin, since it only adds safety."""
        return bool(self.origin) and origin_of(url) in (self.origin, self.origin.replace("http://", "https://", 1))

    def secret_headers(self, url: str) -> dict[str, str]:
        """Empty for any other origin."""
        if not self.belongs_to(url):
            return {}
        headers = dict(self.headers)
        if self.username or self.password:
            headers["Authorization"] = basic_auth_header(self.username, self.password, encoding="utf-8").decode()
        if self.cookies:
            headers["Cookie"] = self.cookies
        return headers


ANONYMOUS = Profile()
