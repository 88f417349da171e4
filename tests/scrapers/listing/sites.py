"""Listing pages made from a card's template, with the menus and sidebar that a real page has around its posts."""

from datetime import date, timedelta

from scrapers.page import Page

URL = "https://example.org/blog/"
TITLES = (
    "Why we moved our builds to a single machine",
    "Notes on sourdough",
    "Harbour dredging begins in spring",
    "A field guide to flaky tests",
    "Hello again",
    "The council approves a new cycle lane",
    "What the survey told us about onboarding",
    "Ten years of small tools",
    "Faster search and fewer servers",
    "Meet the new maintainers",
    "An apology to our mail server",
    "Winter opening hours",
)
CARD = (
    '<article class="card"><img src="/{n}.jpg"><a class="topic" href="/tag/t{n}/">Topic {n}</a>'
    '<h2><a href="{url}">{title}</a></h2><span class="when">{long}</span><span class="who">Writer {n}</span>'
    '<p class="excerpt">{text}</p></article>'
)
ROW = '<li><a href="{url}">{title}</a> <span>{long}</span></li>'

_MENU = "".join(
    f'<li><a href="/{name.lower().replace(" ", "-")}/">{name}</a></li>'
    for name in ("Home", "Products", "Pricing and plans", "About the company", "Careers", "Contact us")
)
_SIDEBAR = "".join(f'<li><a href="/blog/an-old-favourite-{n}/">An old favourite, number {n}</a></li>' for n in range(6))


def post(n):
    day, title = date(2025, 3, 28) - timedelta(days=n * 23), TITLES[n % len(TITLES)]
    return {
        "n": n,
        "title": title,
        "url": f"/blog/{title.lower().replace(' ', '-')}-{n}/",
        "day": day,
        "long": f"{day:%B} {day.day}, {day.year}",
        "text": f"This is the opening of post {n}, which runs on long enough to tell if the rest is any good.",
        "version": f"2.{40 - n}.0",
    }


def cards(template, numbers):
    return "".join(template.format(**post(n)) for n in numbers)


def site(main, sidebar=f"<h3>Popular</h3><ul>{_SIDEBAR}</ul>", head="", url=URL):
    return Page.of_html(
        url,
        f'<html lang="en"><head><title>Example</title>{head}</head><body><header><nav><ul>{_MENU}</ul></nav></header>'
        f"<main><h1>Blog</h1>{main}</main><aside>{sidebar}</aside><footer><ul>{_MENU}</ul></footer></body></html>",
    )


def expected(numbers, url="https://example.org{url}", title="{title}"):
    return [(url.format(**post(n)), title.format(**post(n)), post(n)["day"]) for n in numbers]


def found(listing):
    return [(item.url, item.title, item.published and item.published.date()) for item in listing.items]
