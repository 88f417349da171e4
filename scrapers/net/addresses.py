"""Addresses as people type and paste them."""

import re
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from scrapers.errors import ScrapeError
from scrapers.markup.links import MAX_URL_LENGTH
from scrapers.net.profile import Profile
from scrapers.net.sites import origin_of

_FEED_SCHEME = re.compile(r"^(?:feed|rss|itpc|pcast|podcast):(?://)?", re.IGNORECASE)
# A colon followed by a port, or by a password and "@", does not end a scheme.
_SCHEME = re.compile(r"^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$)|[^/]*@)", re.IGNORECASE)


def spellings(address: str) -> list[str]:
    """The URLs that an address may mean, likeliest first: with no scheme, https and then http."""
    text = _FEED_SCHEME.sub("", address.strip().strip("<>\"'"))
    if len(text) > MAX_URL_LENGTH:
        raise ScrapeError(f"The address is longer than {MAX_URL_LENGTH} characters.")
    urls = [text] if _SCHEME.match(text) else [f"{scheme}://{text.lstrip('/')}" for scheme in ("https", "http")]
    if not urls[0].lower().startswith(("http://", "https://")):
        raise ScrapeError("Only http and https addresses can be followed.")
    host = origin_of(urls[0]).partition("://")[2]
    if not host or re.search(r"\s", host) or not text.isprintable():
        raise ScrapeError("That is not a web address. It should look like example.org/blog.")
    return [parts._replace(path=parts.path or "/").geturl() for parts in map(urlsplit, urls)]


def split_credentials(url: str, profile: Profile) -> tuple[str, Profile]:
    """Move "name:password@" out of the URL, and bind the profile's secrets to the URL's origin."""
    parts = urlsplit(url)
    if parts.username is not None:
        profile = replace(profile, username=unquote(parts.username), password=unquote(parts.password or ""))
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return url, replace(profile, origin=profile.origin or origin_of(url))
