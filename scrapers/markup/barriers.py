"""Pages that answer 200 but stand in front of the content: bot checks, walls and error pages.

Real pages have cookie banners, login boxes and captchas too, so no sign counts on a page that has content.
"""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.markup.naming import id_and_class
from scrapers.markup.substance import Substance, empty_mount, substance_of, visible_text
from scrapers.markup.tree import body_of, parse_html
from scrapers.page import Page

# Characters of content up to which a sign counts. A page's own name for itself is the strongest, and consent
# walls are wordy. A phrase may be a quotation. A widget may sit beside a short post.
NAMED_LIMIT, PHRASE_LIMIT, WIDGET_LIMIT = 3500, 900, 250
# More titled links than a wall's "Forgot your password?" and "Read our privacy policy" make a listing.
NAMED_HEADLINES, ENOUGH_HEADLINES = 8, 4

_TITLE_PARTS = re.compile(r"\s+[-–—·•»/]\s+|\s*[|｜]\s*|:+\s+")
_TRIM = " .…!?！。"


@dataclass(frozen=True)
class _Kind:
    """`names` match a whole part of the title or the heading, `phrases` the text, `widgets` the markup."""

    message: str
    names: str
    phrases: str
    widgets: str


_BOT_CHECK = _Kind(
    "The site answered with a bot check in place of the page. Try rendering it in a browser, or add your cookies.",
    names=r"just a moment|one moment, please|attention required"
    r"|(?:security|bot|browser) (?:check(?:point)?|verification)|(?:human )?verification(?: required)?"
    r"|are you (?:a )?(?:robot|human)|robot (?:check|or human)|captcha|pardon our interruption"
    r"|access to this page has been denied|making sure you're not a bot|ddos-guard|checking your browser.*"
    r"|client challenge|einen moment|nur einen moment|un instant|un momento|um momento|один момент|вы не робот|请稍候"
    r"|安全验证|しばらくお待ちください",
    phrases=r"(?:verify(?:ing)?|confirm|prove|make sure|making sure)(?: that)? you(?: are|'re) (?:a human|human"
    r"|not a (?:ro)?bot)|checking (?:your browser|if the site connection)|enable javascript and cookies to continue"
    r"|press (?:&|and) hold|unusual traffic from your|you have been blocked|complete the security check"
    r"|incapsula incident|enable js and disable any ad ?blocker|dass sie (?:ein mensch|kein (?:ro)?bot(?:er)?) sind"
    r"|vous (?:êtes (?:un )?humain|n'êtes pas un robot)|(?:eres|es) (?:un )?(?:ser )?humano|no eres un robot"
    r"|você (?:é humano|não é um robô)|non (?:sei|essere) un robot|что вы не робот|人机验证|您是真人|ロボットではない"
    r"|人間であることを確認",
    widgets=r"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|awswaf\.com/[^\"']{0,200}challenge"
    r"|gokuProps|anubis_challenge|/sgcaptcha/|<iframe[^>]{0,200}_Incapsula_Resource",
)
_CONSENT = _Kind(
    "The site asks for consent to cookies before it shows the page. Accept in your browser and add its cookies here.",
    names=r"before you continue.*|we (?:value|care about|respect) your privacy|your privacy(?: choices| matters)?"
    r"|(?:cookie )?consent(?: required)?|cookie ?wall|privacy gate|bevor sie (?:zu .{1,30} weitergehen|fortfahren)"
    r"|avant (?:de continuer|d'accéder).*|antes de (?:continuar|ir a).*|prima di continuare.*|voordat je (?:ver)?der.*",
    phrases=r"(?:accept|reject|allow) (?:all|cookies)|(?:accept|agree) (?:and|&) continue"
    r"|consent to (?:the use of )?cookies|we (?:and our partners )?use cookies|alle[s]? (?:cookies )?akzeptieren"
    r"|(?:akzeptieren|zustimmen) und weiter|mit werbung (?:weiter)?lesen|tout accepter"
    r"|accepter (?:et continuer|les cookies)|aceptar (?:todo|todas|y continuar)|accetta (?:tutt[oi]|e continua)"
    r"|aceitar (?:tudo|todos)|(?:alles|cookies) accepteren|принять все|すべて同意|全部接受",
    widgets=r"<form[^>]{0,200}action=[\"'][^\"']{0,200}consent",
)
_PAYWALL = _Kind(
    "The page is behind a paywall. If you subscribe to the site, add your cookies here.",
    names=r"subscribe to (?:read|continue)(?: reading)?|subscription required|subscribers only",
    phrases=r"(?:subscribe|become a (?:member|subscriber))(?: now| today)? to (?:continue|keep reading|read|unlock)"
    r"|(?:is|are) (?:only )?(?:available |reserved |exclusive )?(?:for|to) (?:our )?(?:paid |paying )?subscribers"
    r"|to (?:continue|keep) reading,? (?:please )?subscribe|reached your (?:\w+ ){0,3}limit"
    r"|no free articles (?:left|remaining)|(?:nur|exklusiv) für abonnenten|weiterlesen mit \w+ ?(?:\+|plus)"
    r"|réservée? aux abonnés|abonnez-vous pour lire|(?:exclusivo|solo) para (?:suscriptores|assinantes)"
    r"|suscríbete para (?:seguir|continuar)|riservato agli abbonati|alleen voor abonnees|только (?:для )?подписчик"
    r"|有料会員限定|有料記事|付费(?:阅读|内容)|订阅后",
    widgets=r"(?:class|id)=[\"']paywall[\"' ]",
)
_LOGIN = _Kind(
    "The site asks for a login before it shows the page. Log in with your browser and add its cookies here.",
    names=r"(?:please )?(?:log|sign) ?(?:in|on)(?: to .{1,40}| required| or (?:sign up|register))?"
    r"|authentication required|anmeld(?:en|ung)|einloggen|connexion|se connecter|iniciar sesión|inicia sesión|accedi"
    r"|entrar|inloggen|zaloguj się|logga in|вход|войти|ログイン|登录|登入|로그인",
    phrases=r"(?:log|sign) ?in to (?:continue|view|see|read|access)"
    r"|must be (?:logged|signed) in to (?:view|see|read|access)|(?:is|content is) password[- ]protected"
    r"|melden sie sich an, um|connectez-vous pour|inicia sesión para|ログインが必要|ログインしてください|请先?登录",
    widgets=r"<input[^>]{0,200}type=[\"']?password",
)
_ERROR = _Kind(
    "The site answered with an error page in place of the content. Check the address, or try again later.",
    names=r"(?:(?:http )?error )?(?:40[034]|410|429|50[0234])(?: error)?"
    r"|(?:oops|sorry)?[!,. ]*(?:(?:error )?[45]\d\d\W{0,3})?(?:(?:(?:this|that|the) )?(?:page|file|article"
    r"|post|site) (?:was |could |can)?(?:not|'t) (?:be )?found|not found|forbidden|access denied"
    r"|internal server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable"
    r"|too many requests|something went wrong|(?:this )?page (?:does not|doesn't) exist)|error|database error"
    r"|(?:site |we're )?(?:under|down for) maintenance|account suspended|this domain is for sale"
    r"|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|página não encontrada"
    r"|pagina (?:non trovata|niet gevonden)|nie znaleziono strony|страница не найдена"
    r"|ページが見つかりません(?:でした)?|页面(?:不存在|未找到)|找不到(?:页面|網頁)|페이지를 찾을 수 없습니다",
    phrases=r""
    r"page (?:that )?you(?: are|'re| were)? (?:looking for|requested) (?:\w+ ){0,2}(?:not|\w+n't|cannot|no longer)\b"
    r"|error establishing a database connection|unavailable for scheduled maintenance"
    r"|not available in your (?:country|region)",
    widgets=r"<body[^>]{0,200}\berror404\b",
)
_KINDS = (_BOT_CHECK, _CONSENT, _PAYWALL, _LOGIN, _ERROR)
_CAPTCHA = re.compile(r"\b(?:g-recaptcha|h-captcha|cf-turnstile)\b")


def barrier(page: Page) -> str:
    """A sentence that names what stands in front of the page's content, or "" where nothing does."""
    if page.media_type and "html" not in page.media_type:
        return ""
    root = parse_html(page.text)
    substance = substance_of(root)
    if substance.length > NAMED_LIMIT or substance.headlines >= NAMED_HEADLINES:
        return ""
    kind = _by_name(page, root, substance) or _by_content(page, root, substance)
    return kind.message if kind else ""


def _by_name(page: Page, root: HtmlElement, substance: Substance) -> _Kind | None:
    if urlsplit(page.url).netloc.startswith(("consent.", "guce.", "myprivacy.")):
        return _CONSENT
    headings = [visible_text(element, 200) for element in substance.elements if element.tag == "h1"]
    titles = [" ".join(root.findtext(".//title", "")[:200].split()), *headings[:1]]
    names = {_plain(part).strip(_TRIM) for title in titles for part in (title, *_TITLE_PARTS.split(title))}
    for kind in _KINDS:
        if any(re.fullmatch(kind.names, name) for name in names):
            # "Just a moment" and "Error" are titles of posts too, so a wordy page needs a second sign.
            brief = substance.length <= PHRASE_LIMIT and substance.headlines < ENOUGH_HEADLINES
            if brief or re.search(kind.phrases, _plain(substance.text)) or re.search(kind.widgets, page.text):
                return kind
    return None


def _by_content(page: Page, root: HtmlElement, substance: Substance) -> _Kind | None:
    if substance.length > PHRASE_LIMIT or substance.headlines >= ENOUGH_HEADLINES:
        return None
    has_post = any(element.tag in ("article", "time") for element in substance.elements)
    # An application's banner and login box are there before its content is.
    bare = substance.length <= WIDGET_LIMIT and not has_post and empty_mount(substance) is None
    text = _plain(substance.text)
    for kind in _KINDS:
        # Banners are left out of the content, yet on a consent wall the banner is all there is.
        said = _plain(visible_text(body_of(root))) if kind is _CONSENT and _is_only_banner(root, substance) else text
        if (not has_post or kind is _PAYWALL) and re.search(kind.phrases, said) and _is_wall(kind, substance):
            return kind
        if bare and re.search(kind.widgets, page.text) and (kind is not _LOGIN or _has_password(substance)):
            return kind
    fields = [element for element in substance.elements if element.tag == "input" and element.get("type") != "hidden"]
    alone = bare and len(fields) <= 1 and root.find(".//textarea") is None
    return _BOT_CHECK if alone and any(_CAPTCHA.search(part.get("class", "")) for part in substance.elements) else None


def _is_wall(kind: _Kind, substance: Substance) -> bool:
    return kind is not _CONSENT or (empty_mount(substance) is None and not substance.headlines)


def _is_only_banner(root: HtmlElement, substance: Substance) -> bool:
    """There is not even a place for content still to come, or the banner has the page's main heading."""
    boxes = (box for heading in root.iter("h1") for box in heading.iterancestors())
    return not substance.text and (len(substance.elements) == 1 or any("consent" in id_and_class(box) for box in boxes))


def _has_password(substance: Substance) -> bool:
    return any(element.get("type") == "password" for element in substance.elements)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
