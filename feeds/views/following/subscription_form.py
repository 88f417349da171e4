"""The form for a subscription's own settings."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from feeds.models import Folder, Subscription
from feeds.reading.folders import ensure_folder, folder_tree, walk
from feeds.reading.names import NameRefused, clean_name
from feeds.sources.wishes import apply_wishes


class _Folders(forms.ModelMultipleChoiceField[Folder]):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:
            raise forms.ValidationError(self.error_messages["invalid_list"]) from None


class SubscriptionForm(forms.ModelForm[Subscription]):
    new_folder = forms.CharField(label=_("New folder"), required=False)

    class Meta:
        model = Subscription
        fields = ("title", "folders", "new_folder", "full_text", "interval", "paused")
        field_classes = {"folders": _Folders}
        widgets = {"folders": forms.CheckboxSelectMultiple}
        help_texts = {"full_text": _("Reads each new post's own page, for when the source gives only a teaser.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        folders = self.fields["folders"]
        assert isinstance(folders, forms.ModelMultipleChoiceField)
        folders.queryset = self.instance.user.folders.all()
        folders.choices = [(node.folder.pk, str(node)) for node in walk(folder_tree(self.instance.user))]
        if isinstance(interval := self.fields.get("interval"), forms.ChoiceField):
            interval.choices = [("", _("As often as it posts")), *Subscription.INTERVALS]

    def clean_new_folder(self) -> str:
        try:
            return clean_name(name) if (name := self.cleaned_data["new_folder"]) else ""
        except NameRefused as error:
            raise forms.ValidationError(str(error)) from None

    def save(self, commit: bool = True) -> Subscription:
        subscription = super().save()
        if name := self.cleaned_data["new_folder"]:
            subscription.folders.add(ensure_folder(subscription.user, (name,)))
        apply_wishes(subscription.feed)
        return subscription


class NewSubscriptionForm(SubscriptionForm):
    class Meta(SubscriptionForm.Meta):
        fields = ("title", "folders", "new_folder", "full_text")  # type: ignore[assignment]
