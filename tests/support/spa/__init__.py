"""Listings built with React, Vue and Lit. Each shows the same twenty posts, in its own awkward way."""

import hashlib
import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from scrapers.browser.actions import Action, ActionKind
from tests.support.cache import cache_folder
from tests.support.parts import missing
from tests.support.web import Reply

POST_SELECTOR = "main article.post"
POSTS = [
    {
        "slug": f"week-{week}",
        "title": f"Notes from the garden, week {week}",
        "published": f"2026-03-{week:02}T08:00:00Z",
    }
    for week in range(20, 0, -1)
]
_PAGE_SIZE = 5
_SLOW_SECONDS = 2.5
# A strict policy, since the page script must run under one.
_POLICY = {"Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'"}


@dataclass(frozen=True)
class Listing:
    framework: str
    actions: tuple = ()


LISTINGS = {
    "react": Listing("react"),
    "vue": Listing("vue"),
    "lit": Listing("lit"),
    "late": Listing("react"),
    "polling": Listing("vue"),
    "virtualised": Listing("react"),
    "boxed": Listing("react"),
    "more": Listing("vue", (Action(ActionKind.CLICK_REPEATEDLY, "button.more"),)),
    "infinite": Listing("react", (Action(ActionKind.SCROLL),)),
    "consent": Listing("vue", (Action(ActionKind.DISMISS),)),
    "tabs": Listing("react", (Action(ActionKind.EXPAND_TABS),)),
    "redirect": Listing("react"),
}


def serve_listings(server):
    """Each at /NAME, with its posts from /api/posts."""
    for framework, code in _bundles().items():
        server[f"/{framework}.js"] = Reply(code, type="text/javascript")
    for name, listing in LISTINGS.items():
        server[f"/{name}"] = Reply(
            f'<!doctype html><title>The garden</title><body data-variant="{name}"><nav><a href="/">Home</a></nav>'
            f'<main></main><script type="module" src="/{listing.framework}.js"></script>',
            headers=_POLICY,
        )
    server["/redirect"] = "<p>One moment</p><script>setTimeout(() => location.replace('/react'), 300)</script>"
    server["/api/posts"] = _posts
    for path in ("/api/online", "/api/alerts", "/api/weather"):
        server[path] = _held_open


def _posts(hit):
    query = parse_qs(urlsplit(hit.path).query, keep_blank_values=True)
    time.sleep(_SLOW_SECONDS if "slow" in query else 0.1)
    posts = POSTS[(int(query["page"][0]) - 1) * _PAGE_SIZE :][:_PAGE_SIZE] if "page" in query else POSTS
    return Reply(json.dumps({"posts": posts}), type="application/json")


def _held_open(hit):
    time.sleep(0.2)
    return Reply("{}", type="application/json")


@cache
def _bundles():
    sources = sorted(Path(__file__).parent.glob("*.js*"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]
    with cache_folder("spa") as folder:
        if not (folder / digest).exists():
            if not shutil.which("npm"):
                missing("npm, to build the React, Vue and Lit listings")
            entries = [Path(shutil.copy(source, folder)).name for source in sources]
            subprocess.run(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)
            build = ["node_modules/.bin/esbuild", "--bundle", "--minify", "--jsx=automatic", "--format=esm"]
            listings = [entry for entry in entries if "-listing." in entry]
            subprocess.run([*build, f"--outdir={digest}", *listings], cwd=folder, check=True)
        return {bundle.name.partition("-")[0]: bundle.read_bytes() for bundle in (folder / digest).iterdir()}
