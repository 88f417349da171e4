from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.markup.links import absolute_url, url_key


@pytest.mark.parametrize(
    "spelling",
    [
        "http://www.example.org/café/?b=2&a=1",
        "https://EXAMPLE.org:443/caf%C3%A9/index.html?a=1&utm_medium=rss&b=2",
    ],
)
def test_spellings_of_one_address_share_a_key(spelling):
    assert url_key(spelling) == url_key("https://example.org/café?a=1&b=2")


def test_query_fragment_and_case_of_the_path_tell_addresses_apart():
    assert len({url_key("https://example.org/" + end) for end in ("a", "A", "a?p=1", "a?p=2", "a#v1")}) == 5


@given(st.lists(st.sampled_from(["http://", "javascript:", "//", "[", "]", "/", "a", ":", "#", "?", " ", "\0", "℀"])))
def test_any_link_resolves_to_a_web_address_or_to_nothing(pieces):
    url = absolute_url("https://example.org/", "".join(pieces))
    assert url == "" or (url.startswith(("http://", "https://")) and url_key(url))


@given(st.lists(st.sampled_from(["/a", "/b.c", "/", "/.", "/..", "?", "?q=/", "#", "#f", ";", "%20"]), max_size=5))
def test_a_path_from_the_root_resolves_as_the_standard_library_has_it(pieces):
    base, link = "https://example.org:8443/posts/one?page=2", "/x" + "".join(pieces)
    assert absolute_url(base, link) == urljoin(base, link)
