"""Making, renaming, moving and deleting folders."""

from collections import Counter

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from feeds.models import Folder
from feeds.reading.access import folder_of, user_of
from feeds.reading.folders import FolderNode, delete_folder, folder_tree, folders_of, place_folder, walk
from feeds.reading.names import MAX_NAME_LENGTH, NameRefused
from scrapers.syndication.outline import FolderPath


class FolderForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_NAME_LENGTH)
    parent = forms.ChoiceField(label=gettext_lazy("Inside"), required=False)

    def __init__(self, request: HttpRequest, folder: Folder, tree: tuple[FolderNode, ...]) -> None:
        initial = {"name": folder.name, "parent": folder.parent_id}
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        own = {node.folder.pk for node in walk(node for node in walk(tree) if node.folder == folder)}
        self.folder = folder
        self.places = {str(node.folder.pk): node for node in walk(tree) if node.folder.pk not in own}
        choices = [("", _("No other folder")), *((key, str(node)) for key, node in self.places.items())]
        self.fields["parent"].choices = choices  # type: ignore[attr-defined]

    def save(self) -> bool:
        if self.is_valid():
            place = self.places.get(self.cleaned_data["parent"])
            try:
                place_folder(self.folder, place.folder if place else None, self.cleaned_data["name"])
            except NameRefused as error:
                self.add_error(None, str(error))
        return self.is_valid()


def folders(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    tree = folder_tree(user)
    form = FolderForm(request, Folder(user=user), tree)
    if form.save():
        messages.success(request, _("The folder “%s” was made.") % form.folder.name)
        return redirect("folders")
    paths = {node.folder.pk: node.path for node in walk(tree)}
    # A feed counts once for each folder that it is in or under.
    counts: Counter[FolderPath] = Counter()
    for keys in folders_of(user).values():
        counts.update({paths[key][:end] for key in paths.keys() & keys for end in range(1, len(paths[key]) + 1)})
    rows = [(node, range(node.depth), counts[node.path]) for node in walk(tree)]
    return render(request, "organise/folders.html", {"form": form, "rows": rows})


def edit(request: HttpRequest, key: int) -> HttpResponse:
    user = user_of(request)
    form = FolderForm(request, folder_of(user, key), folder_tree(user))
    if form.save():
        messages.success(request, _("The folder “%s” was saved.") % form.folder.name)
        return redirect("folders")
    return render(request, "organise/folder.html", {"form": form, "folder": form.folder})


@require_POST
def delete(request: HttpRequest, key: int) -> HttpResponse:
    folder = folder_of(user_of(request), key)
    delete_folder(folder)
    messages.success(request, _("The folder “%s” was deleted. You still follow its feeds.") % folder.name)
    return redirect("folders")
