"""The wheel holds all that the product needs outside a checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from tests.support.instance import Instance

ROOT = Path(__file__).parents[2]


@pytest.fixture
def unpacked(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    return tmp_path / "site"


@pytest.mark.slow
def test_a_wheel_serves_its_own_pages_and_styles(tmp_path, unpacked):
    assert not (unpacked / "tests").exists() and list(unpacked.glob("scrapers/browser/script/*.js"))
    (unpacked / "slashfeed/static/only-in-the-wheel.txt").write_text("yes")
    with Instance(tmp_path, PYTHONPATH=str(unpacked)) as instance, httpx.Client(trust_env=False) as web:
        instance.serve()
        assert "password" in web.get(instance.setup_link()).text
        for path in ("only-in-the-wheel.txt", "css/base.css", "admin/css/base.css"):
            assert web.get(f"{instance.url}/static/{path}").status_code == 200
