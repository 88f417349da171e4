"""The OpenAPI document, and a page made from it that needs no script."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from ninja import NinjaAPI

Json = dict[str, Any]


@dataclass(frozen=True)
class Kind:
    """A type in words, and the name of the object in it that the page describes."""

    words: str
    link: str = ""


@dataclass(frozen=True)
class Row:
    name: str
    kind: Kind
    required: bool
    about: str


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    summary: str
    description: str
    parameters: list[Row]
    body: list[Row]
    replies: list[tuple[int, Kind | None]]


@require_safe
def document(request: HttpRequest, api: NinjaAPI) -> HttpResponse:
    return JsonResponse(_document(api))


@require_safe
def page(request: HttpRequest, api: NinjaAPI) -> HttpResponse:
    spec = _document(api)
    schemas, groups, bodies = spec["components"]["schemas"], defaultdict(list), set()
    for path, methods in spec["paths"].items():
        for method, one in methods.items():
            body = _content(one.get("requestBody", {}))
            bodies.add(body and body.link)
            fields = _fields(schemas[body.link]) if body and body.link else []
            parameters = [_row(it["name"], it["schema"], it["required"]) for it in one["parameters"]]
            replies = [(status, _content(it)) for status, it in one["responses"].items() if status < 400]
            groups[one["tags"][0]].append(
                Operation(method.upper(), path, one["summary"], one.get("description", ""), parameters, fields, replies)
            )
    objects = {name: _fields(it) for name, it in sorted(schemas.items()) if name not in bodies and "Query" not in name}
    return render(request, "api/reference.html", {"groups": dict(groups), "objects": objects})


def _document(api: NinjaAPI) -> Json:
    return api.get_openapi_schema(path_prefix=reverse("rest_api", args=[""]))


def _content(message: Json) -> Kind | None:
    for media_type, content in message.get("content", {}).items():
        return _kind(content["schema"]) if "json" in media_type else Kind(media_type)
    return None


def _fields(schema: Json) -> list[Row]:
    if "enum" in schema:
        return [Row(value, Kind(""), False, "") for value in schema["enum"]]
    rows = (_row(name, it, name in schema.get("required", ())) for name, it in schema["properties"].items())
    return sorted(rows, key=lambda row: not row.required)


def _row(name: str, schema: Json, required: bool) -> Row:
    return Row(name, _kind(schema), required, schema.get("description", ""))


def _kind(schema: Json) -> Kind:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return Kind(name, name)
    if "anyOf" in schema:
        kinds = list(map(_kind, schema["anyOf"]))
        return Kind(" or ".join(kind.words for kind in kinds), kinds[0].link)
    if "items" in schema:
        item = _kind(schema["items"])
        return Kind(f"list of {item.words}", item.link)
    return Kind(" | ".join(filter(None, schema.get("enum", ()))) or schema.get("format") or schema.get("type", ""))
