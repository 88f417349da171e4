"""A form field for a feed's page actions: one row for each, in order."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext_lazy as _

from scrapers.browser.actions import MAX_ACTIONS, MAX_LIMIT, ActionKind, actions_as_json, parse_actions
from scrapers.errors import ScrapeError
from scrapers.extensions import ACTIONS

KINDS = {
    ActionKind.WAIT: _("Wait for"),
    ActionKind.CLICK: _("Click once"),
    ActionKind.CLICK_ALL: _("Click every match"),
    ActionKind.CLICK_REPEATEDLY: _("Click again and again"),
    ActionKind.SCROLL: _("Scroll down"),
    ActionKind.DISMISS: _("Dismiss an overlay"),
    ActionKind.EXPAND_TABS: _("Open each tab"),
}
SPARE_ROWS = 3


class ActionsWidget(forms.Widget):
    template_name = "following/_actions.html"
    use_fieldset = True

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        rows: list[dict[str, Any]] = [*(value or []), *[{}] * SPARE_ROWS][:MAX_ACTIONS]
        kinds = {kind: kind.replace("_", " ").capitalize() for kind in ACTIONS.paths} | KINDS
        return {"name": name, "rows": rows, "kinds": kinds.items(), "max_limit": MAX_LIMIT}

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[dict[str, Any]]:
        assert isinstance(data, MultiValueDict)
        columns = (data.getlist(f"{name}-{part}") for part in ("kind", "selector", "limit"))
        return [
            {"kind": kind, "selector": selector, "limit": int(limit[:9]) if limit.isdecimal() else limit or None}
            for kind, selector, limit in zip_longest(*columns, fillvalue="")
            if kind
        ]

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return False


class ActionsField(forms.Field):
    widget = ActionsWidget

    def __init__(self) -> None:
        super().__init__(
            required=False,
            label=_("Page actions"),
            help_text=_("Done in order, in the browser, before the page is read. One that fails is skipped."),
        )

    def to_python(self, value: Any) -> list[dict[str, str | int]]:
        try:
            return actions_as_json(parse_actions(value))
        except ScrapeError as error:
            raise forms.ValidationError(str(error)) from None
