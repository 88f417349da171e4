"""Reading the operator's settings, with errors that name the setting."""

import math
import os
import re
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from scrapers.embedding.embedder import EmbedSettings
from scrapers.extensions import EMBEDDERS, ExtensionError, register

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=NORMAL",
    # 40 MB between checkpoints: an import changes the same index pages again and again, and each is copied once.
    "wal_autocheckpoint=10000",
    "journal_size_limit=67108864",
    "temp_store=MEMORY",
)

# As alike as a letter or two allow. The shared prefix alone makes any two names about 0.7 alike.
_NEARLY = 0.92

_asked_for: set[str] = set()


def load_dotenv() -> None:
    """A `.env` file in the working folder fills in what the environment leaves unset."""
    if Path(".env").is_file():
        # Late, because most commands run without one.
        from slashfeed.env_file import read_env_file

        for name, value in read_env_file(Path(".env")).items():
            os.environ.setdefault(name, value)


def text(name: str, default: str = "") -> str:
    _asked_for.add(name)
    return os.environ.get(name, "").strip() or default


def misspellings() -> dict[str, str]:
    """Each variable that is nearly a setting, with that setting. Others may be an extension's, or the platform's."""
    unread = (name for name in os.environ if name.upper().startswith("SLASHFEED") and name not in _asked_for)
    return {name: meant for name in unread for meant in get_close_matches(name.upper(), _asked_for, 1, _NEARLY)}


def parsed[T](name: str, default: str, parse: Callable[[str], T], expected: str) -> T:
    try:
        return parse(text(name, default))
    except ValueError:
        # The value is not repeated: it may hold a password.
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def _require[T](value: T, valid: bool) -> T:
    if not valid:
        raise ValueError
    return value


def seconds(name: str, default: int) -> float:
    return parsed(name, str(default), lambda v: _require(float(v), 0 <= float(v) < math.inf), "a number of seconds")


def count(name: str, default: int, least: int = 1, most: int = 100_000) -> int:
    expected = f"a whole number from {least} to {most}"
    return parsed(name, str(default), lambda v: _require(int(v), least <= int(v) <= most), expected)


def choice(name: str, default: str, *others: str) -> str:
    choices = (default, *others)
    return parsed(name, default, lambda v: _require(v.lower(), v.lower() in choices), "one of " + ", ".join(choices))


def url(name: str, *schemes: str) -> str:
    def check(value: str) -> str:
        parts = urlsplit(value)
        return _require(value.rstrip("/"), not value or (parts.scheme in schemes and bool(parts.hostname)))

    return parsed(name, "", check, "an address that starts with " + " or ".join(f"{s}://" for s in schemes))


def base_url(name: str) -> str:
    def check(value: str) -> str:
        parts = urlsplit(value)
        plain = re.fullmatch(r"(/[\w~-][\w.~-]*)*", parts.path, re.ASCII) and not re.search(r"[@?#\s]", value)
        # Browsers leave the usual port out of the origin that they send.
        usual = {"http": 80, "https": 443}.get(parts.scheme)
        host = parts.netloc.lower().removesuffix(f":{usual}" if parts.port == usual else "")
        return _require(parts._replace(netloc=host).geturl(), bool(plain))

    address = url(name, "https", "http")
    return parsed(
        name, "", lambda _: check(address), "a plain address like https://example.org or https://example.org/feeds"
    )


def networks(name: str, default: str = "") -> tuple[IPv4Network | IPv6Network, ...]:
    def parse(value: str) -> tuple[IPv4Network | IPv6Network, ...]:
        return tuple(ip_network(part.strip(), strict=False) for part in value.split(",") if part.strip())

    return parsed(name, default, parse, "a list of addresses or ranges like 127.0.0.1,172.18.0.0/16")


def needs(name: str, *others: str) -> None:
    absent = [other for other in others if not text(other)]
    if text(name) and absent:
        raise ImproperlyConfigured(f"{name} also needs {' and '.join(absent)} to be set.")


def extensions() -> None:
    try:
        register(text("SLASHFEED_EXTENSIONS"))
    except ExtensionError as error:
        raise ImproperlyConfigured(str(error)) from None


def embedding(embedder: str, folder: Path) -> EmbedSettings:
    built_in = "" if embedder in EMBEDDERS.added else embedder
    if built_in == "openai":
        needs("SLASHFEED_EMBEDDER", "SLASHFEED_EMBEDDING_URL", "SLASHFEED_EMBEDDING_MODEL")
    modules = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub") if built_in == "onnx" else ("numpy",)
    if embedder != "off" and not all(map(find_spec, modules)):
        python = " on Python 3.14: onnxruntime has no build for 3.15 yet" if built_in == "onnx" else ""
        raise ImproperlyConfigured(f"SLASHFEED_EMBEDDER needs an extra. Install slashfeed[meaning]{python}.")
    return EmbedSettings(
        model=text("SLASHFEED_EMBEDDING_MODEL", "Xenova/all-MiniLM-L6-v2"),
        url=url("SLASHFEED_EMBEDDING_URL", "https", "http"),
        key=text("SLASHFEED_EMBEDDING_KEY"),
        file=text("SLASHFEED_EMBEDDING_FILE", EmbedSettings.file),
        folder=folder,
    )


def data_folder(default: Path) -> Path:
    folder = Path(text("SLASHFEED_DATA_DIR", str(default))).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot create {folder}: {error.strerror}. Set SLASHFEED_DATA_DIR.") from None
    return folder


def generated_key(path: Path) -> str:
    """Made on first use. Linking a finished file into place lets racing processes agree on one key."""
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {path}: {error.strerror}. Check SLASHFEED_DATA_DIR.") from None


def database(default: Path) -> dict[str, Any]:
    address = text("DATABASE_URL")
    if address and not address.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://, or be unset for SQLite.")
    # The error for a password with such characters in it would quote that password.
    parsed(
        "DATABASE_URL",
        "",
        lambda v: urlsplit(v).port if "," not in v else 0,
        "a URL, with any / ? # [ ] in its password percent-encoded",
    )
    config: dict[str, Any] = (
        environ.Env.db_url_config(address) if address else {"ENGINE": "django.db.backends.sqlite3", "NAME": default}
    )
    if "sqlite" in config["ENGINE"]:
        config["OPTIONS"] = {
            # A transaction that starts by reading cannot wait for the write lock later: it fails at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS),
        }
    return {**config, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def storage(folder: Path) -> dict[str, Any]:
    for name in ("ENDPOINT", "REGION", "ACCESS_KEY", "PREFIX"):
        needs(f"SLASHFEED_S3_{name}", "SLASHFEED_S3_BUCKET")
    needs("SLASHFEED_S3_ACCESS_KEY", "SLASHFEED_S3_SECRET_KEY")
    if not (bucket := text("SLASHFEED_S3_BUCKET")):
        return {"BACKEND": "slashfeed.storage.WholeFileStorage", "OPTIONS": {"location": folder}}
    if not find_spec("storages"):
        raise ImproperlyConfigured("SLASHFEED_S3_BUCKET needs an extra. Install slashfeed[s3].")
    options = {
        "bucket_name": bucket,
        "location": text("SLASHFEED_S3_PREFIX").strip("/"),
        "endpoint_url": url("SLASHFEED_S3_ENDPOINT", "https", "http") or None,
        "region_name": text("SLASHFEED_S3_REGION") or None,
        "access_key": text("SLASHFEED_S3_ACCESS_KEY") or None,
        "secret_key": text("SLASHFEED_S3_SECRET_KEY") or None,
        # A file that is read is first downloaded whole. Past this size it goes to disk, and not into memory.
        "max_memory_size": 1024 * 1024,
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
