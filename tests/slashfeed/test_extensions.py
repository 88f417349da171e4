"""Extension points, from the setting to the result. The example is taken from its page."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from feeds.views.following.actions_field import ActionsField
from scrapers import extensions
from scrapers.article.article import NoArticle
from scrapers.article.extract import extract_article
from scrapers.browser.actions import parse_actions
from scrapers.browser.choice import RenderSettings, choose_renderer
from scrapers.browser.confinement import Confinement
from scrapers.browser.driven import LocalChromium
from scrapers.browser.renderer import RenderRequest
from scrapers.errors import ScrapeError
from scrapers.extensions import ExtensionError, register, verify
from scrapers.net.proxy_address import ProxyAddress
from scrapers.page import Page
from tests.support.chromium import IdleMachine, chromium_path
from tests.support.instance import Instance
from tests.support.meaning import need_onnxruntime

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text()
CODE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
SETTING = re.search(r"export SLASHFEED_EXTENSIONS=(\S+)", PAGE)[1]
URL = "https://kitchen.example/soup"
PROSE = "<p>The ferry leaves the harbour at seven, and the crossing takes most of the morning in calm weather.</p>" * 8
POINTS = (extensions.RENDERERS, extensions.EXTRACTORS, extensions.PARSERS, extensions.ACTIONS, extensions.EMBEDDERS)
MORE = """
class Canned:
    name = "canned"
    def __init__(self, settings, client): self.settings = settings
    def render(self, request): ...
    def close(self): ...
"""


@pytest.fixture
def example(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(CODE + MORE)
    monkeypatch.syspath_prepend(tmp_path)
    register(SETTING)
    yield tmp_path
    register("")
    sys.modules.pop("mine", None)


def test_the_example_works_through_the_command_line(example):
    (example / "tides.csv").write_text("port,height\nDover,<6>\n")
    asked = {"file": "tides.csv", "url": URL, "as": "article", "content_type": "text/csv"}
    instance = Instance(example, PYTHONPATH=str(example), SLASHFEED_EXTENSIONS=SETTING)
    answer = json.loads(instance.run("preview", "--batch", input=json.dumps(asked)).stdout)
    assert "<td>Dover</td><td>&lt;6&gt;</td>" in answer["items"][0]["content"]


def test_an_added_extractor_goes_first_and_is_sanitised(example):
    card = '<div class="recipe-card"><p onclick="steal()">Boil the leeks.</p><script>steal()</script></div>'
    assert extract_article(Page.of_html(URL, PROSE + card)).content == "<p>Boil the leeks.</p>"


def test_an_extractor_that_passes_leaves_the_page_to_the_built_in_one_unless_it_replaced_it(example):
    assert "The ferry leaves" in extract_article(Page.of_html(URL, PROSE)).content
    register("extractor:webpage=mine.Recipes")
    with pytest.raises(NoArticle, match="No extractor"):
        extract_article(Page.of_html(URL, PROSE))


def test_a_parser_replaces_the_built_in_one_of_its_name(example):
    register("parser:text=mine.Csv")
    assert "<td>b</td>" in extract_article(Page(URL, b"a,b", "text/plain")).content


def test_an_added_action_runs_in_the_browser_beside_the_built_in_ones(example, server, http):
    server["/"] = f"""<main>{PROSE}</main><b onmouseover="this.after('Menu' + ' open')">Menu</b>
        <button onclick="this.after('Was' + ' clicked')">More</button>"""
    steps = [("hover", "b"), ("hover", "u"), ("click", "button")]
    actions = parse_actions([{"kind": kind, "selector": selector} for kind, selector in steps])
    renderer = LocalChromium(chromium_path(), Confinement(http, ProxyAddress()), IdleMachine())
    try:
        rendered = renderer.render(RenderRequest(server.url(), actions=actions))
    finally:
        renderer.close()
    assert "Menu open" in rendered.page.text
    assert "Was clicked" in rendered.page.text
    assert rendered.notes == ("Action 2 (hover) found nothing to hover over.",)


def test_an_added_action_is_offered_and_checked(example):
    assert ">Hover</option>" in ActionsField().widget.render("actions", [])
    with pytest.raises(ScrapeError, match="needs a selector"):
        parse_actions([{"kind": "hover"}])


@pytest.mark.parametrize(("name", "choice"), [("farm", "farm"), ("local", "auto")])
def test_a_renderer_is_added_or_replaced(example, http, name, choice):
    register(f"renderer:{name}=mine.Canned")
    assert choose_renderer(RenderSettings(choice), http).name == "canned"


def test_the_built_in_classes_meet_what_is_asked_of_an_operators(example):
    need_onnxruntime()
    for point in POINTS:
        point.added.update(point.built_in)
    verify()
    assert all(f"`{name}`" in PAGE for point in POINTS for name in point.built_in)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("mine.Csv", "Write KIND:NAME=module.Class"),
        ("filter:x=mine.Csv", "renderer, extractor, parser, action, embedder"),
        ("parser:csv=mine.Csv", "or a media type"),
        ("renderer:off=mine.Canned", "other than auto and off"),
        ("parser:pdf=mine.Csv, parser:pdf=mine.Csv", "twice"),
        ("parser:pdf=yours.Csv", "No module named 'yours'"),
        ("parser:pdf=mine.Cvs", "has no attribute 'Cvs'"),
        ("parser:pdf=mine.escape", "not a class"),
        ("embedder:x=mine.Csv", "lacks embed"),
    ],
)
def test_a_wrong_setting_is_explained(example, setting, message):
    with pytest.raises(ExtensionError, match=message):
        register(setting)
        verify()


@pytest.mark.parametrize("command", ["serve", "web", "worker fetch", "check"])
def test_a_wrong_name_stops_start_up_with_one_line(tmp_path, command):
    with Instance(tmp_path, SLASHFEED_EXTENSIONS="renderer:farm=nowhere.Farm") as instance:
        assert instance.start(*command.split()).wait(90) == 1
    assert re.fullmatch(r"Error: SLASHFEED_EXTENSIONS names nowhere\.Farm, .*\n", instance.log.read_text())


def test_the_pages_and_workers_start_without_what_an_extra_brings(tmp_path):
    heavy = {"numpy", "onnxruntime", "tokenizers", "huggingface_hub", "pypdf", "markdown_it", "feeds.search.meaning"}
    code = (
        "import sys, django; django.setup(); import slashfeed.urls, feeds.jobs.dispatch, feeds.jobs.upkeep;"
        f"print(*{heavy} & set(sys.modules))"
    )
    env = Instance(tmp_path, DJANGO_SETTINGS_MODULE="slashfeed.settings").env
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
