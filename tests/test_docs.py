"""The docs name every setting and command that there is, and none that there is not."""

import re
from pathlib import Path

from django.core.management import get_commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCS = "\n".join(page.read_text() for page in PAGES)
SETTING = re.compile(r"\bSLASHFEED_(?!TEST_)[A-Z0-9_]*[A-Z0-9]\b")


def test_the_documented_settings_are_those_that_are_read():
    source = "\n".join(path.read_text() for path in (ROOT / "slashfeed").rglob("*.py"))
    assert set(SETTING.findall(DOCS)) == set(SETTING.findall(source))


def test_every_command_is_listed_and_every_example_names_a_real_one():
    ours = {name for name, app in get_commands().items() if app in ("slashfeed", "feeds")}
    listed = set(re.findall(r"^\| `([a-z_]+)", (ROOT / "docs/installing.md").read_text(), re.MULTILINE))
    assert ours - listed == set()
    assert set(re.findall(r"(?:`|^    )slashfeed ([a-z_]+)", DOCS, re.MULTILINE)) - set(get_commands()) == set()


def test_links_lead_to_pages_and_the_readme_links_to_each():
    links = {
        (page, (page.parent / target).resolve())
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    }
    assert [(page.name, target.name) for page, target in links if not target.exists()] == []
    assert set(PAGES[1:]) <= {target for page, target in links if page.name == "README.md"}
