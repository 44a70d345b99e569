"""What a server on a campus network relies on."""

import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.site import Site

ROOT = Path(__file__).parents[2]


def test_behind_a_tls_proxy_the_deployment_check_is_clean(tmp_path):
    site = Site(
        tmp_path,
        {"LEANWALL_URL": "https://course.example.edu", "DJANGO_SETTINGS_MODULE": "course.settings"},
    )
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    subprocess.run(command, env=site.environment, check=True)


def test_a_lesson_and_its_scripts_are_sent_compressed(tmp_path):
    with Site(tmp_path, options=["--no-worker"]) as site:
        for path in (
            "/lessons/two-loads/",
            "/static/base.css",
            "/static/django_htmx/htmx-2.min.js",
        ):
            assert httpx.get(site.url + path).headers["Content-Encoding"] == "gzip"
        assert site.health == {"database": True, "workers": 0, "jobs": 0}
