"""Replies, with Miniflux's names and types. A field with a default stands for something that SlashFeed lacks."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from pydantic import ConfigDict

# Go's zero time, which clients expect in place of null.
NEVER = datetime(1, 1, 1, tzinfo=UTC)


class Shape:
    __pydantic_config__ = ConfigDict(json_schema_serialization_defaults_required=True)


@dataclass(frozen=True)
class Error(Shape):
    error_message: str


@dataclass(frozen=True)
class Category(Shape):
    id: int
    title: str
    user_id: int
    hide_globally: bool = False


@dataclass(frozen=True, kw_only=True)
class CountedCategory(Category):
    feed_count: int
    total_unread: int


@dataclass(frozen=True)
class FeedIcon(Shape):
    feed_id: int
    icon_id: int
    external_icon_id: str = ""


@dataclass(frozen=True)
class Icon(Shape):
    id: int
    mime_type: str
    data: str


@dataclass(frozen=True)
class Feed(Shape):
    id: int
    user_id: int
    feed_url: str
    site_url: str
    title: str
    language: str
    checked_at: datetime
    next_check_at: datetime
    etag_header: str
    last_modified_header: str
    parsing_error_message: str
    parsing_error_count: int
    scraper_rules: str
    user_agent: str
    disabled: bool
    crawler: bool
    category: Category
    icon: FeedIcon | None
    # Secrets go in, and never come out.
    cookie: str = ""
    username: str = ""
    password: str = ""
    description: str = ""
    rewrite_rules: str = ""
    blocklist_rules: str = ""
    keeplist_rules: str = ""
    block_filter_entry_rules: str = ""
    keep_filter_entry_rules: str = ""
    urlrewrite_rules: str = ""
    no_media_player: bool = False
    ignore_http_cache: bool = False
    allow_self_signed_certificates: bool = False
    fetch_via_proxy: bool = False
    hide_globally: bool = False
    disable_http2: bool = False
    pushover_enabled: bool = False
    ntfy_enabled: bool = False
    ignore_entry_updates: bool = False
    apprise_service_urls: str = ""
    webhook_url: str = ""
    ntfy_priority: int = 0
    ntfy_topic: str = ""
    pushover_priority: int = 0
    proxy_url: str = ""


@dataclass(frozen=True)
class NewFeed(Shape):
    feed_id: int


@dataclass(frozen=True)
class Counters(Shape):
    reads: dict[str, int]
    unreads: dict[str, int]


@dataclass(frozen=True)
class Discovered(Shape):
    title: str
    url: str
    type: Literal["rss", "atom", "json", "listing"]


@dataclass(frozen=True)
class Enclosure(Shape):
    id: int
    user_id: int
    entry_id: int
    url: str
    mime_type: str
    size: int
    media_progression: int


@dataclass(frozen=True)
class Entry(Shape):
    id: int
    user_id: int
    feed_id: int
    status: Literal["read", "unread"]
    hash: str
    title: str
    url: str
    language: str
    published_at: datetime
    created_at: datetime
    changed_at: datetime
    content: str
    author: str
    starred: bool
    reading_time: int
    enclosures: list[Enclosure]
    feed: Feed
    tags: list[str]
    comments_url: str = ""
    share_code: str = ""


@dataclass(frozen=True)
class Entries(Shape):
    total: int
    entries: list[Entry]


@dataclass(frozen=True)
class EntryIds(Shape):
    total: int
    entry_ids: list[int]


@dataclass(frozen=True)
class NewEntry(Shape):
    id: int


@dataclass(frozen=True)
class Content(Shape):
    content: str
    reading_time: int


@dataclass(frozen=True)
class Notice(Shape):
    message: str


@dataclass(frozen=True)
class User(Shape):
    id: int
    username: str
    is_admin: bool
    theme: str
    timezone: str
    entry_sorting_direction: Literal["asc", "desc"]
    last_login_at: datetime | None
    default_reading_speed: int
    language: str = "en_US"
    entry_sorting_order: str = "published_at"
    stylesheet: str = ""
    custom_js: str = ""
    external_font_hosts: str = ""
    google_id: str = ""
    openid_connect_id: str = ""
    entries_per_page: int = 100
    keyboard_shortcuts: bool = True
    show_reading_time: bool = True
    entry_swipe: bool = True
    gesture_nav: str = "tap"
    display_mode: str = "standalone"
    cjk_reading_speed: int = 500
    default_home_page: str = "unread"
    categories_sorting_order: str = "alphabetical"
    mark_read_on_view: bool = True
    mark_read_on_media_player_completion: bool = False
    media_playback_rate: float = 1
    block_filter_entry_rules: str = ""
    keep_filter_entry_rules: str = ""
    always_open_external_links: bool = False
    open_external_links_in_new_tab: bool = True


@dataclass(frozen=True)
class ApiKey(Shape):
    id: int
    user_id: int
    token: str
    description: str
    last_used_at: datetime | None
    created_at: datetime


@dataclass(frozen=True)
class Version(Shape):
    version: str
    commit: str
    arch: str
    os: str
    build_date: str = ""
    go_version: str = ""
    compiler: str = ""


@dataclass(frozen=True)
class Integrations(Shape):
    has_integrations: bool = False
