import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.browser.page_script import read_report
from scrapers.browser.renderer import DataRequest, RenderError, RenderRequest
from scrapers.errors import ScrapeError

REQUEST = RenderRequest("https://example.org/")
REPORT = {"url": REQUEST.url, "status": 200, "html": "<p>x</p>", "requests": [], "failures": []}
VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["url", "body"]), inner),
    max_leaves=4,
)


@given(st.sampled_from([*REPORT, "error"]), VALUES)
def test_a_tampered_report_is_read_or_refused(field, value):
    with suppress(ScrapeError):
        rendered = read_report(json.dumps(REPORT | {field: value}), REQUEST)
        assert rendered.page.url.startswith("http")


def test_only_web_addresses_are_taken_from_a_report():
    requests = [{"url": url, "body": None} for url in ("blob:x", "https://example.org/api")]
    rendered = read_report(json.dumps(REPORT | {"requests": requests}), REQUEST)
    assert rendered.data_requests == (DataRequest("https://example.org/api"),)
    with pytest.raises(RenderError, match="not http or https"):
        read_report(json.dumps(REPORT | {"url": "about:blank"}), REQUEST)
