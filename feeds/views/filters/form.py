from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from feeds.models import Filter
from feeds.reading.filter_actions import ACTIONS
from feeds.reading.filters import MAX_FILTERS, problem_of
from feeds.reading.marks import label_named
from feeds.reading.names import MAX_NAME_LENGTH
from scrapers.markup.text import one_line


class FilterForm(forms.ModelForm[Filter]):
    """Its instance has a user."""

    # By name, so that a new one can be typed.
    label = forms.CharField(
        label=_("Add a label"),
        max_length=MAX_NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"list": "labels", "autocomplete": "off"}),
    )
    apply_now = forms.BooleanField(label=_("Also apply it to the entries that match now"), required=False)

    class Meta:
        model = Filter
        fields = ("query", "mark_read", "star", "hide", "destination", "name")
        labels = {"query": _("When a new entry matches"), "name": _("Name (optional)")}
        help_texts = {"hide": _("It leaves every list and count, and can be brought back.")}
        widgets = {
            "query": forms.TextInput(
                {"autocomplete": "off", "autocapitalize": "off", "dir": "auto", "placeholder": "sponsored OR url:/ads/"}
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["label"] = self.instance.label.name if self.instance.label else ""
        destination = self.fields["destination"]
        assert isinstance(destination, forms.ModelChoiceField)
        destination.queryset, destination.empty_label = self.instance.user.destinations.all(), _("Do not notify")

    def clean_query(self) -> str:
        query = one_line(self.cleaned_data["query"])
        if problem := problem_of(Filter(user=self.instance.user, query=query)):
            raise forms.ValidationError(problem)
        return query

    def clean_label(self) -> str:
        return one_line(self.cleaned_data["label"]).strip()

    def clean(self) -> None:
        if not any(self.cleaned_data.get(action.setting) for action in ACTIONS):
            self.add_error(None, _("Choose what the filter should do."))
        if self.cleaned_data.get("star") and self.cleaned_data.get("hide"):
            self.add_error("hide", _("Starred entries are never hidden. Choose one of the two."))
        if not self.instance.pk and self.instance.user.filters.count() >= MAX_FILTERS:
            self.add_error(None, _("You can have %d filters at most. Join some with OR.") % MAX_FILTERS)

    def save(self, commit: bool = True) -> Filter:
        name = self.cleaned_data["label"]
        self.instance.label = label_named(self.instance.user, name) if name else None
        return super().save(commit)
