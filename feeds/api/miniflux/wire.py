"""What every endpoint uses to read a request and to write a reply."""

from contextlib import suppress
from typing import Annotated, Any

from django import forms
from django.http import HttpResponse
from ninja.errors import HttpError
from pydantic import AfterValidator, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator
from pydantic_core import PydanticUseDefault, to_json

from feeds.api.entries import MAX_ID
from feeds.api.miniflux.shapes import Error

# The last second of the year 9999.
MAX_TIMESTAMP = 253_402_300_799


def _storable(text: str) -> str:
    with suppress(UnicodeError):
        if b"\0" not in text.encode():
            return text
    raise ValueError("it has a null character or half of a surrogate pair")


def _or_default(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        raise PydanticUseDefault from None


Text = Annotated[str, AfterValidator(_storable)]
Id = Annotated[int, Field(gt=0, le=MAX_ID)]
# Miniflux takes a query parameter that it cannot read for one that is absent, and apps send `limit=-1` and `starred=`.
LENIENT = WrapValidator(_or_default)


class Refused(HttpError):
    def __init__(self, message: str) -> None:
        super().__init__(400, message)


def replies(status: int, shape: Any = None) -> dict[Any, Any]:
    """For the OpenAPI document alone: `reply` goes past django-ninja's validation, which costs more than the query."""
    return {status: shape, frozenset({400, 401, 403, 404, 429}): Error}


def reply(content: object, status: int = 200) -> HttpResponse:
    return HttpResponse(to_json(content), "application/json", status)


def no_content(status: int = 204) -> HttpResponse:
    return HttpResponse(status=status, content_type="application/json")


def check(form: forms.BaseForm) -> None:
    """The API accepts what the pages' forms accept."""
    if not form.is_valid():
        problems = (
            f"{form[name].label}: {error}" if name in form.fields else str(error)
            for name, errors in form.errors.items()
            for error in errors
        )
        raise Refused(" ".join(problems))
