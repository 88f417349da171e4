"""Word and Excel files, which are both zip archives of XML."""

from dataclasses import replace
from importlib import import_module
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from scrapers.article.article import NoArticle
from scrapers.article.documents.converted import Converted

# XML shrinks about tenfold, so no honest file within the limit on size comes near this.
MAX_UNPACKED = 500_000_000
_READERS = {"word/": "word", "xl/": "excel"}
_PROPERTIES = "docProps/core.xml"


class OfficeParser:
    def convert(self, data: bytes) -> Converted:
        archive = ZipFile(BytesIO(data))
        names = archive.namelist()
        reader = next((name for folder, name in _READERS.items() if any(part.startswith(folder) for part in names)), "")
        if not reader:
            raise NoArticle("This archive is neither a Word nor an Excel file. Open the original.")
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise NoArticle("The document is too large to read here once unpacked. Open the original.")
        converted = Converted(import_module(f"scrapers.article.documents.{reader}").to_html(BytesIO(data)))
        if _PROPERTIES not in names:
            return converted
        stated = etree.fromstring(archive.read(_PROPERTIES), etree.XMLParser(resolve_entities=False))
        title, author, created = (stated.findtext(f"{{*}}{name}") or "" for name in ("title", "creator", "created"))
        return replace(converted, title=title, author=author, created=created)
