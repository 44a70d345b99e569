"""The package as a stranger gets it: in an empty environment, far from this checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.site import Site

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not os.environ.get("LEANWALL_TEST_INSTALL"),
    reason="fetches every dependency again; set LEANWALL_TEST_INSTALL=1",
)


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_leanwall_serves_the_lesson_and_runs_an_agent(tmp_path, provider, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", package)

    with Site(tmp_path, command=[tmp_path / "env/bin/leanwall"], migrated=False) as site:
        page = httpx.get(f"{site.url}/lessons/two-loads/", timeout=30).text
        assert "Fjordgården Loft" in page
        assert "Recorded" in page
        assets = set(re.findall(r'"(/static/[^"]+)"', page))
        assert "/static/base.css" in assets
        assert {httpx.get(site.url + asset).status_code for asset in assets} == {200}
        assert site.run("agent", "venue", "--wall", "lean")["outcome"] == "passed"
