"""An empty SQLite database with every migration applied, made once and then copied."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from course.lib.digests import digest

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".pytest_cache" / "migrated"
DATABASE = "leanwall.sqlite3"


def migrate(environment):
    code = "from course.site.startup import open_database; open_database()"
    subprocess.run([sys.executable, "-c", code], env=os.environ | environment, cwd=ROOT, check=True)


def copy_migrated_database(target):
    Path(target).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.copy(_template(), target)


@cache
def _template():
    """The file is kept between runs, under a name that changes with whatever shapes it."""
    sources = [*sorted(ROOT.glob("course/*/migrations/*.py")), ROOT / "course/settings.py"]
    sources += sorted(ROOT.glob("course/site/*.py"))
    texts = (file.read_text(encoding="utf-8") for file in sources)
    template = CACHE / f"{digest(version('django'), version('django-allauth'), *texts)}.sqlite3"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"), tempfile.TemporaryDirectory(dir=CACHE) as data:
        if not template.exists():
            migrate({"LEANWALL_DATA": data, "LEANWALL_DATABASE_URL": ""})
            Path(data, DATABASE).replace(template)
    return template
