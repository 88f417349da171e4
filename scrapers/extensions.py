"""The parts that an operator can replace or add to, each named by its class. docs/extending.md describes them."""

import re
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

SETTING = "SLASHFEED_EXTENSIONS"
_ENTRY = re.compile(r"(?P<point>\w+):(?P<name>[^\s=]+)\s*=\s*(?P<path>\w+(?:\.\w+)+)")


class ExtensionError(Exception):
    """The message is one line that names the setting and what is wrong with it."""


@dataclass
class Point:
    """Holds dotted paths, so that a class is imported only when it is used."""

    # What a class must have.
    members: tuple[str, ...]
    built_in: dict[str, str]
    name_pattern: str = r"(?!(?:auto|off)$)[a-z][a-z0-9_-]*"
    name_rule: str = "a word in lower case, other than auto and off"
    added: dict[str, str] = field(default_factory=dict)

    @property
    def paths(self) -> dict[str, str]:
        """By name. New names come first, in the order of the setting."""
        new = {name: path for name, path in self.added.items() if name not in self.built_in}
        return new | self.built_in | self.added

    def reference(self, name: str) -> str:
        """For resolve_name, which without the colon would hide a module's failure to import another."""
        return ":".join(self.paths[name].rsplit(".", 1))

    def load(self, name: str) -> Any:
        return resolve_name(self.reference(name))


RENDERERS = Point(
    ("name", "render", "close"),
    {
        "browserless": "scrapers.browser.choice.ChosenBrowserless",
        "cdp": "scrapers.browser.choice.ChosenCdp",
        "local": "scrapers.browser.choice.ChosenLocal",
    },
)
EXTRACTORS = Point(("extract",), {"webpage": "scrapers.article.extract.WebpageExtractor"})
PARSERS = Point(
    ("convert",),
    {
        "pdf": "scrapers.article.documents.pdf.PdfParser",
        "office": "scrapers.article.documents.office.OfficeParser",
        "markdown": "scrapers.article.documents.markdown.MarkdownParser",
        "text": "scrapers.article.documents.text.TextParser",
    },
    name_pattern=r"pdf|office|markdown|text|[a-z]+/[a-z0-9.+-]+",
    name_rule="pdf, office, markdown, text or a media type in lower case",
)
ACTIONS = Point(
    ("script", "needs_selector"),
    {
        "wait": "scrapers.browser.action_scripts.Wait",
        "click": "scrapers.browser.action_scripts.Click",
        "click_all": "scrapers.browser.action_scripts.ClickAll",
        "click_repeatedly": "scrapers.browser.action_scripts.ClickRepeatedly",
        "scroll": "scrapers.browser.action_scripts.Scroll",
        "dismiss": "scrapers.browser.action_scripts.Dismiss",
        "expand_tabs": "scrapers.browser.action_scripts.ExpandTabs",
    },
)
EMBEDDERS = Point(
    ("embed",),
    {"onnx": "scrapers.embedding.local.OnnxEmbedder", "openai": "scrapers.embedding.remote.OpenAiEmbedder"},
)
_POINTS = {"renderer": RENDERERS, "extractor": EXTRACTORS, "parser": PARSERS, "action": ACTIONS, "embedder": EMBEDDERS}


def register(setting: str) -> None:
    """From a list like "action:hover=mine.Hover, parser:pdf=mine.Ocr", in place of any earlier one. Imports nothing."""
    for point in _POINTS.values():
        point.added.clear()
    for text in filter(None, map(str.strip, setting.split(","))):
        if not (entry := _ENTRY.fullmatch(text)) or entry["point"] not in _POINTS:
            raise ExtensionError(f"{SETTING} has {text!r}. Write KIND:NAME=module.Class, of: {', '.join(_POINTS)}.")
        point = _POINTS[entry["point"]]
        if not re.fullmatch(point.name_pattern, entry["name"]):
            raise ExtensionError(f"{SETTING} has {text!r}, whose name must be {point.name_rule}.")
        if entry["name"] in point.added:
            raise ExtensionError(f"{SETTING} has {entry['point']}:{entry['name']} twice. Keep one.")
        point.added[entry["name"]] = entry["path"]


def verify() -> None:
    """Imports the operator's classes, and none of the built-in ones."""
    for kind, point in _POINTS.items():
        for name, path in point.added.items():
            try:
                found = point.load(name)
            except Exception as error:
                # A module can raise anything while it is imported.
                cause = f"{type(error).__name__}: {error}".partition("\n")[0]
                raise ExtensionError(
                    f"{SETTING} names {path}, which cannot be imported ({cause}). Check the name and PYTHONPATH."
                ) from None
            if not isinstance(found, type):
                raise ExtensionError(f"{SETTING} names {path}, which is not a class.")
            if absent := [member for member in point.members if not hasattr(found, member)]:
                raise ExtensionError(f"{SETTING} names {path} as {kind}:{name}, but it lacks {' and '.join(absent)}.")
