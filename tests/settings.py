"""The product's settings, cut off from the developer's own data and `.env` file."""

import atexit
import contextlib
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("SLASHFEED_") or name == "DATABASE_URL"]:
    del os.environ[name]
_folder = tempfile.mkdtemp(prefix="slashfeed-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    SLASHFEED_DATA_DIR=_folder,
    SLASHFEED_ALLOW_NETWORKS="127.0.0.0/8",
    SLASHFEED_SITE_INTERVAL="0",
    SLASHFEED_RENDER_INTERVAL="0",
    SLASHFEED_RENDERER="off",
)

with contextlib.chdir(_folder):
    from slashfeed.settings import *  # noqa: F403
    from slashfeed.settings import DATABASES

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because workers' threads open connections of their own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/tests.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
# Otherwise each test's client would first list every static file.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
