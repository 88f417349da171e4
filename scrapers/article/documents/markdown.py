"""Markdown, with the tables and front matter that most of it has."""

import re

from markdown_it import MarkdownIt

from scrapers.article.documents.converted import Converted

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\w[\w-]* *[:=].*?)\n\1[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"^(title|author|date) *[:=](.*)$", re.MULTILINE | re.IGNORECASE)


class MarkdownParser:
    def convert(self, data: bytes) -> Converted:
        text = "\n".join(data.decode().splitlines()) + "\n"
        fields = {}
        if front := _FRONT_MATTER.match(text):
            fields = {name.lower(): value.strip(" \t\"'") for name, value in _FIELD.findall(front[2])}
            text = text[front.end() :]
        html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
        return Converted(html, fields.get("title", ""), fields.get("author", ""), fields.get("date", ""))
