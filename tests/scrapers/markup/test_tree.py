import pytest

from scrapers.markup.tree import body_of, inner_html, parse_html


@pytest.mark.parametrize("rest", ["", "<div>Three</div>", "Three"])
def test_a_page_that_leaves_out_its_body_tag_has_its_content_in_the_body(rest):
    content = f"<header>One</header><main><p>Two</p></main>{rest}"
    root = parse_html(f"<!doctype html><title>Tides</title><meta name=author>{content}")
    assert [child.tag for child in root.head] == ["title", "meta"]
    assert inner_html(body_of(root)) == content
