"""Low Water, a small made-up publication that the tests and `make demo` follow."""

from tests.sample_site.site import APP_RULES, NEWS_RULES, SampleSite, build

__all__ = ["APP_RULES", "NEWS_RULES", "SampleSite", "build"]
