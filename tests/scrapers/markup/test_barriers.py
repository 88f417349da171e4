import pytest

from scrapers.markup.barriers import barrier
from scrapers.page import Page

PROSE = "<p>" + "The tide came in over the flats that morning. " * 30 + "</p>"
CARDS = "".join(f'<h2><a href="/p/{number}">Post {number}</a></h2>' for number in range(5))
BANNER = '<div class="cookie-banner">We use cookies. <button>Accept all</button></div>'
LOGIN = '<form><input name="user"><input type="password"></form>'
COMMENTS = '<form><textarea></textarea><div class="g-recaptcha"></div></form>'


def page(title, body):
    return Page.of_html("https://site.example/a", f"<title>{title}</title><body>{body}")


@pytest.mark.parametrize(
    ("title", "body", "cause"),
    [
        ("Just a moment...", "", "bot check"),
        ("site.example", "<p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>", "bot check"),
        ("site.example", '<script src="https://ct.captcha-delivery.com/c.js"></script>', "bot check"),
        ("site.example", '<form><div class="h-captcha"></div></form>', "bot check"),
        ("Before you continue", PROSE + "<button>Reject all</button>", "consent"),
        ("Le Port", "<p>Nous utilisons des traceurs.</p><button>Tout accepter</button>", "consent"),
        ("Harbour", BANNER, "consent"),
        ("Harbour", '<div id="consent-page"><h1>Your data</h1><button>Accept all</button></div><div></div>', "consent"),
        ("Sign in | Harbour", LOGIN, "login"),
        ("港", "<h1>ログイン</h1>" + LOGIN, "login"),
        ("Harbour", LOGIN, "login"),
        ("Tides", "<article><p>The tide came in…</p><p>Subscribe to continue reading.</p></article>", "paywall"),
        ("Marées", "<p>Cet article est réservé aux abonnés.</p>", "paywall"),
        ("404 Not Found", "<h1>Not Found</h1>", "error page"),
        ("Seite nicht gefunden – Hafen", "<p>Zur Startseite</p>", "error page"),
        ("Harbour", "<p>The page you’re looking for doesn’t exist.</p>", "error page"),
    ],
)
def test_a_barrier_is_named(title, body, cause):
    assert cause in barrier(page(title, body))


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Tides", PROSE + BANNER + LOGIN + COMMENTS),
        ("Harbour", CARDS + BANNER + LOGIN),
        ("A short note", f"<article><p>Gone sailing.</p></article>{BANNER}{COMMENTS}<aside>{LOGIN}</aside>"),
        ("Just a moment", PROSE),
        ("How to fix 404 Not Found", "<p>Check the address first.</p>"),
        ("Bot checks", PROSE + "<p>It said: verify you are human.</p>"),
        ("Harbour", BANNER + '<div id="root"></div>'),
        ("Harbour", BANNER + "<main></main>"),
        ("Harbour", "<noscript>Please enable JavaScript.</noscript>"),
    ],
)
def test_content_with_a_banner_a_login_box_or_a_captcha_is_no_barrier(title, body):
    assert barrier(page(title, body)) == ""
