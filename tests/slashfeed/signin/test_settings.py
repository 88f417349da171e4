import pytest
from django.core.exceptions import ImproperlyConfigured

from slashfeed import environment as env


@pytest.mark.parametrize(
    ("given", "meant"),
    [("", ""), ("https://Example.org:443/Feeds/", "https://example.org/Feeds"), ("http://[::1]:81", "http://[::1]:81")],
)
def test_the_base_url_is_spelled_as_browsers_spell_it(monkeypatch, given, meant):
    monkeypatch.setenv("SLASHFEED_BASE_URL", given)
    assert env.base_url("SLASHFEED_BASE_URL") == meant


@pytest.mark.parametrize("rest", ["ann:hush@host", "host:hush", "host/?hush", "host//hush", "host/../hush", "host/a;b"])
def test_a_base_url_that_cannot_work_is_refused(monkeypatch, rest):
    monkeypatch.setenv("SLASHFEED_BASE_URL", f"https://{rest}")
    with pytest.raises(ImproperlyConfigured, match="SLASHFEED_BASE_URL must be a plain address"):
        env.base_url("SLASHFEED_BASE_URL")


def test_a_malformed_database_url_does_not_show_its_password(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgres://ann:hush/hush@db/feeds")
    with pytest.raises(ImproperlyConfigured, match="percent-encoded") as refusal:
        env.database(tmp_path)
    assert "hush" not in str(refusal.value)


def test_a_setting_names_what_else_it_needs(monkeypatch):
    monkeypatch.setenv("SLASHFEED_AUTH_HEADER", "Remote-User")
    with pytest.raises(ImproperlyConfigured, match="also needs SLASHFEED_AUTH_HEADER_FROM"):
        env.needs("SLASHFEED_AUTH_HEADER", "SLASHFEED_AUTH_HEADER_FROM")
