"""Renaming and deleting labels. They are made where entries are read."""

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from feeds.reading.access import label_of, user_of
from feeds.reading.names import MAX_NAME_LENGTH, NameRefused, clean_name


@require_safe
def labels(request: HttpRequest) -> HttpResponse:
    counted = user_of(request).labels.annotate(entries=Count("states"))
    context = {"labels": sorted(counted, key=lambda label: label.name.casefold()), "max_length": MAX_NAME_LENGTH}
    return render(request, "organise/labels.html", context)


@require_POST
def rename(request: HttpRequest, key: int) -> HttpResponse:
    label = label_of(user_of(request), key)
    try:
        label.name = clean_name(request.POST.get("name", ""))
        with transaction.atomic():
            label.save()
    except NameRefused as error:
        messages.error(request, str(error))
    except IntegrityError:
        messages.error(request, _("There is already a label named “%s”. Choose another name.") % label.name)
    else:
        messages.success(request, _("The label is now named “%s”.") % label.name)
    return redirect("labels")


@require_POST
def delete(request: HttpRequest, key: int) -> HttpResponse:
    label = label_of(user_of(request), key)
    label.delete()
    messages.success(request, _("The label “%s” was deleted. Its entries are still there.") % label.name)
    return redirect("labels")
