"""Makes the present version's folder, in place of any that it has."""

import json
import re
import shutil
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.releases import harbour
from tests.releases.reader import signed_in
from tests.support.instance import PASSWORD, Instance
from tests.support.web import WebServer


def subscribe(instance, site):
    (instance.folder / "rules.json").write_text(json.dumps(harbour.RULES))
    tides = f'<outline text="My tides" xmlUrl="{site.url("/tides.xml")}"/>'
    folders = f'<outline text="Coast"><outline text="Water">{tides}</outline></outline>'
    (instance.folder / "feeds.opml").write_text(f"<opml><body>{folders}</body></opml>")
    instance.run("import_opml", "feeds.opml", "--user", "ada")
    instance.run("subscribe", site.url("/keepers.xml").replace("//", f"//{harbour.LOGIN}@"), "--user", "ada")
    instance.run("subscribe", site.url("/notices/"), "--user", "ada", "--rules", "rules.json")
    instance.run("subscribe", site.url("/tides.xml"), "--user", "ben")
    instance.run("refresh", "--all")


def use(ada, instance, site):
    """Returns the path of a published feed."""
    ada.api("users", "POST", username="ben", password=PASSWORD)
    ada.api("users/1", "PUT", timezone="Europe/Lisbon")
    ada.submit("/notifications/new/", name="Bell", url=site.url("/bell"), key="a secret that signs")
    ada.submit("/filters/new/", name="No adverts", query="title:sponsored", hide="on")
    ada.submit("/filters/new/", name="Boats", query="ferry", label="Travel")
    ada.submit("/search/save", name="Sea level", q="tides")
    ada.submit("/apps/published/", list="starred")
    subscribe(instance, site)

    ids = {title: entry["id"] for title, entry in ada.entries().items()}
    ada.api(f"entries/{ids['Dredging begins']}/fetch-content")
    ada.submit("/marks", 204, star=ids["Dredging begins"], read=[ids["Spring tides"], ids["Slipway closed"]])
    # Archives the starred page.
    instance.run("refresh")
    return re.search(r"/out/[\w-]+\.json", ada.get("/apps/published/").text)[0]


def make(instance, site, target):
    instance.run("migrate")
    instance.add_user("ada")
    token = instance.run("api_token", "ada").stdout.split()[-1]
    with signed_in(instance, "ada", token) as ada:
        published = use(ada, instance, site)
    (target / "secrets.json").write_text(json.dumps({"token": token, "published": published}, indent=2) + "\n")
    instance.run("backup", target / "backup.zip")
    instance.run("export_warc", target / "archive.warc.gz", "--user", "ada")
    # Deleted rows, which name this machine, would otherwise stay in the file.
    instance.query("VACUUM")
    shutil.make_archive(target / "data", "zip", instance.folder / "data")


if __name__ == "__main__":
    release = Path(__file__).with_name(version("slashfeed"))
    release.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(WebServer()) as server,
        Instance(folder, DATABASE_URL="") as fresh,
    ):
        server.answer = harbour.answer
        make(fresh, server, release)
    print(f"Wrote {release}")
