import sys
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from scrapers.article.article import NeedsRendering, NoArticle
from scrapers.article.documents import excel, text
from scrapers.article.documents.formats import Format, format_of
from scrapers.article.documents.sandbox import convert
from scrapers.article.extract import extract_article
from scrapers.markup.tree import parse_html
from scrapers.page import Page

FIRST = "The harbour handled more ships this year than in any year since re-"
SECOND = "cords began, and the quays were busy from dawn until well after dark."
JOINED = FIRST[:-1] + SECOND


def read(body, name="file", media_type=""):
    return extract_article(Page(f"https://port.example/{name}", body, media_type))


def saved(write):
    file = BytesIO()
    write(file)
    return file.getvalue()


def dictionary(**entries):
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})


def pdf(pages, password=None):
    """Each page is a list of (x, y, size, text)."""
    writer = PdfWriter()
    font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for pieces in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        stream = DecodedStreamObject()
        stream.set_data("".join(f"BT /F {s} Tf {x} {y} Td [({t})] TJ ET\n" for x, y, s, t in pieces).encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    return saved(writer.write)


def archive(parts):
    def write(file):
        with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
            for name, data in parts.items():
                zipped.writestr(name, data)

    return saved(write)


def word(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return archive(
        {"word/document.xml": f'<document xmlns="{namespace}" xmlns:w="{namespace}"><body>{body}</body></document>'}
    )


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_pdf_gives_its_title_paragraphs_headings_and_table_without_its_footers():
    paragraph = [(70, 700, 10, FIRST), (70, 688, 10, SECOND)]
    table = [(70 + 150 * x, 620 - 12 * y, 10, f"{'abc'[y]}{x}") for y in range(3) for x in range(2)]
    pages = [
        [(70, 760, 20, "Harbour report"), *paragraph, (70, 650, 13, "Figures"), *table, (70, 30, 10, "Page 1")],
        [(70, 500, 10, FIRST), (70, 488, 10, SECOND), (70, 30, 10, "Page 2")],
    ]
    article = read(pdf(pages), media_type="application/octet-stream")
    assert article.title == "Harbour report"
    assert article.content.startswith(f"<p>{JOINED}</p><h3>Figures</h3><table>")
    assert article.content.endswith(f"<tr><td>c0</td><td>c1</td></tr></tbody></table><p>{JOINED}</p>")


def test_the_words_of_a_tightly_set_line_stay_apart():
    assert read(pdf([[(70, 700, 10, "T) 80 (wo) -170 (words")]])).content == "<p>Two words</p>"


def test_a_word_file_gives_its_headings_paragraphs_and_tables():
    heading = '<p><pPr><pStyle w:val="Heading2"/></pPr><r><t>Figures</t></r></p>'
    table = "<tbl><tr><tc><p><r><t>May</t></r></p></tc></tr></tbl>"
    article = read(word(f"<p><r><t>1 &lt; 2</t></r></p>{heading}{table}"), "Port%20news.docx")
    assert article.title == "Port news"
    assert (
        article.content == "<p>1 &lt; 2</p><h2>Figures</h2><table><tbody><tr><td><p>May</p></td></tr></tbody></table>"
    )


def test_an_excel_sheet_is_a_table_under_its_title():
    book = workbook([["Ships <2026>"], [], ["Day", None, "Share", "Tons"], [date(2026, 5, 3), None, 0.125, 0.1 + 0.2]])
    book.active["C4"].number_format = "0.0%"
    content = parse_html(read(saved(book.save)).content)
    assert content.xpath("//p/text()") == ["Ships <2026>"]
    assert content.xpath("//th/text() | //td/text()") == ["Day", "Share", "Tons", "2026-05-03", "12.5%", "0.3"]


def test_a_long_sheet_is_cut_and_says_so():
    html = excel.to_html(BytesIO(saved(workbook([[n, n] for n in range(excel.MAX_ROWS + 5)]).save)))
    assert html.count("<tr>") == excel.MAX_ROWS
    assert "Only the first 1,000 rows" in html


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_markdown_is_rendered_and_sanitised(newline, encoding):
    source = "---\ntitle: Café\ndate: 2026-05-03\n---\n[Map](map.png)<script>x()</script>\n\n| a |\n|---|\n| 1 |\n"
    article = read(source.replace("\n", newline).encode(encoding), "notes.md", "text/plain")
    assert (article.title, article.published.date()) == ("Café", date(2026, 5, 3))
    content = parse_html(article.content)
    assert content.xpath("//@href | //td/text() | //script") == ["https://port.example/map.png", "1"]


def test_plain_text_is_reflowed_but_keeps_its_lists_and_columns():
    source = f"Report\n======\n\n{SECOND}\n<b>See</b> https://port.example/a.\n\n"
    source += "- one\n  more\n- two\n\nMay    12\nJune   15\n"
    article = read(source.encode(), media_type="text/plain")
    content = parse_html(article.content)
    assert article.title == "Report"
    assert content.xpath("string(//p)") == f"{SECOND} <b>See</b> https://port.example/a."
    assert content.xpath("//@href | //li/text() | //pre/text()") == [
        "https://port.example/a",
        "one more",
        "two",
        "May    12\nJune   15",
    ]


def test_terminal_colours_and_stray_nuls_go():
    assert read(f"\x1b[32m{SECOND}\x1b[0m\0".encode(), media_type="text/plain").content == f"<p>{SECOND}</p>"


@given(st.text("ab <&\n\t", max_size=200))
def test_plain_text_loses_no_character(source):
    shown = parse_html("<body>" + text.TextParser().convert(source.encode()).html).text_content()
    assert "".join(shown.split()) == "".join(source.split())


@pytest.mark.parametrize(
    ("body", "media_type", "kind"),
    [
        (b"%PDF-1.7", "text/html", Format.PDF),
        (b"<!DOCTYPE html><title>Sign in</title>", "application/pdf", Format.HTML),
        (b"<p>Hello</p>", "", Format.HTML),
        (b"# Notes\n\n```\ncode\n```", "text/plain", Format.MARKDOWN),
        (b"# a shell comment\nls", "text/plain", Format.TEXT),
        (b"\x89PNG\r\n\x1a\n\0\0", "", Format.UNKNOWN),
    ],
)
def test_content_counts_for_more_than_the_stated_type(body, media_type, kind):
    assert format_of(Page("https://port.example/file", body, media_type)) is kind


@pytest.mark.parametrize(
    ("body", "media_type", "note"),
    [
        (b"%PDF-1.7 and no more", "", "damaged"),
        (word("<p>")[:-30], "", "damaged"),
        (pdf([[]]), "", "may be a scan"),
        (pdf([[]], password="secret"), "", "password"),
        (archive({"a.txt": "a"}), "application/zip", "neither a Word nor an Excel"),
        (b"\xd0\xcf\x11\xe0", "application/msword", "old format"),
        (b"ID3", "audio/mpeg", r"cannot read this kind of file \(audio/mpeg\)"),
        (b"a" * 2_000_001, "text/plain", "larger than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gives_a_note(body, media_type, note):
    with pytest.raises(NoArticle, match=note) as refusal:
        read(body, media_type=media_type)
    assert not isinstance(refusal.value, NeedsRendering)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    (tmp_path / "pypdf.py").write_text("raise ModuleNotFoundError('pypdf')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(NoArticle, match=r"slashfeed\[documents\]"):
        read(b"%PDF-1.7")


def test_a_parser_is_stopped_when_its_time_is_up():
    with pytest.raises(NoArticle, match=r"0\.3 seconds"):
        convert(Format.OFFICE, word("<p><r><t>a</t></r></p>" * 400_000), seconds=0.3)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on memory")
def test_a_parser_is_stopped_when_its_memory_is_used_up():
    with pytest.raises(NoArticle, match="memory"):
        convert(Format.MARKDOWN, b"a" * 40_000_000, memory=100 * 2**20)
