from scrapers.markup.icons import MAX_ICONS, icon_urls
from scrapers.page import Page


def icons(head):
    return [
        url.removeprefix("https://site.example") for url in icon_urls(Page.of_html("https://site.example/a/", head))
    ]


def test_icons_come_best_fit_first():
    head = """<link rel="icon" href="/favicon.ico"><link rel="icon" sizes="16x16" href="16.png">
        <link rel="apple-touch-icon" href="/touch.png"><link rel="icon" href="/any.svg">
        <link rel="SHORTCUT ICON" href="/icon-32x32.png"><link rel="mask-icon" href="/mask.svg">
        <link rel="icon" href="data:,"><link rel="icon" href="javascript:void(0)">"""
    assert icons(head) == ["/icon-32x32.png", "/any.svg", "/touch.png", "/a/16.png", "/favicon.ico"]


def test_a_page_without_icons_has_the_usual_one():
    assert icons("") == ["/favicon.ico"]


def test_only_a_few_icons_are_offered():
    assert len(icons("".join(f'<link rel="icon" href="/{number}.png">' for number in range(50)))) == MAX_ICONS
