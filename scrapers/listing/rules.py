"""The rules that say where a listing keeps its posts."""

from dataclasses import asdict, dataclass, fields

from scrapers.errors import ScrapeError
from scrapers.markup.selectors import check_selector

DATA_PREFIX = "json:"
# A page has a few kinds of card at most, and each rule costs a pass over it.
MAX_RULES = 20


@dataclass(frozen=True)
class Rule:
    """One kind of card. A selector is CSS, XPath after `xpath:`, or a path into data after `json:`."""

    post_selector: str
    title_selector: str = ""
    url_selector: str = ""
    date_selector: str = ""
    summary_selector: str = ""
    image_selector: str = ""
    author_selector: str = ""
    next_page_selector: str = ""
    # For data that holds a slug or an id in place of a link: "/posts/{slug}".
    url_template: str = ""

    @property
    def reads_data(self) -> bool:
        return self.post_selector.startswith(DATA_PREFIX)


Rules = tuple[Rule, ...]
FIELDS = tuple(field.name for field in fields(Rule))


class RuleError(ScrapeError):
    """`field` is the one at fault, or "" where it is the rules as a whole."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.field = field
        self.reason = message


def parse_rules(data: object) -> Rules:
    """Checked rules from a decoded JSON object, or a list of them."""
    objects = data if isinstance(data, list) else [data]
    if not 0 < len(objects) <= MAX_RULES:
        raise RuleError(f"Give from 1 to {MAX_RULES} rules.")
    return tuple(_parse_rule(entry) for entry in objects)


def rules_as_json(rules: Rules) -> list[dict[str, str]]:
    return [{name: value for name, value in asdict(rule).items() if value} for rule in rules]


def _parse_rule(data: object) -> Rule:
    if not isinstance(data, dict):
        raise RuleError('Rules are a JSON object such as {"post_selector": "article"}, or a list of such objects.')
    for name, value in data.items():
        if name not in FIELDS:
            raise RuleError(f"There is no such field. The fields are {', '.join(FIELDS)}.", str(name))
        if not isinstance(value, str | None):
            raise RuleError("This must be text, in quotes.", name)
    values = {name: value.strip() for name, value in data.items() if value and value.strip()}
    if "post_selector" not in values:
        raise RuleError("This is required. It says which elements are the posts, such as “article”.", "post_selector")
    rule = Rule(**values)
    for name, value in values.items():
        try:
            _check_field(rule, name, value)
        except ScrapeError as error:
            raise RuleError(str(error), name) from None
    return rule


def _check_field(rule: Rule, name: str, value: str) -> None:
    if rule.reads_data:
        # Late, because that module imports this one.
        from scrapers.listing.data.read import check_rule

        check_rule(Rule(**{"post_selector": rule.post_selector, name: value}))
    elif name == "url_template" or value.startswith(DATA_PREFIX):
        raise ScrapeError(f"This works only where post_selector begins with “{DATA_PREFIX}”.")
    else:
        check_selector(value)
