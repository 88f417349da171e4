"""`make demo`: a throwaway SlashFeed that follows the sample site. It needs no internet."""

import argparse
import itertools
import secrets
import signal
import tempfile
import time
from contextlib import suppress

from tests.sample_site import build
from tests.support.instance import Instance
from tests.support.web import WebServer

USER = "demo"
SECONDS_BETWEEN_POSTS = 60


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, help="default: any that is free")
    port, password = parser.parse_args().port, secrets.token_urlsafe(9)
    site = build(WebServer())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    settings = {
        "SLASHFEED_RENDERER": "auto",
        "SLASHFEED_ALLOW_NETWORKS": "127.0.0.1",
        "DJANGO_SUPERUSER_PASSWORD": password,
    }
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="slashfeed-demo-") as folder,
        Instance(folder, **settings) as demo,
    ):
        demo.url = f"http://127.0.0.1:{port}" if port else demo.url
        demo.serve()
        demo.add_user(USER)
        for url in (site.feed_url, site.atom_url, site.news_url, site.app_url):
            full_text = () if url == site.atom_url else ("--full-text",)
            done = demo.run("subscribe", url, "--user", USER, *full_text, check=False)
            print((done.stdout + done.stderr).strip(), flush=True)
        print(f"\nThe sample site is at {site.server.url()} and gains a post each minute.")
        print(f"Open {demo.url}/ and sign in as {USER} with the password {password}")
        print("Ctrl-C stops the demo and deletes its data.", flush=True)
        for section in itertools.cycle(site.posts):
            time.sleep(SECONDS_BETWEEN_POSTS)
            site.publish(section)


if __name__ == "__main__":
    main()
