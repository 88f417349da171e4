"""The pages. Each parses its request, calls the functions below, and presents the result."""

from django.urls import register_converter

from feeds.views.converters import IdConverter

register_converter(IdConverter, "id")
