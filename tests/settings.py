"""Imported before anything else: no test may see the developer's own data, models or keys."""

import atexit
import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import dj_database_url

# Otherwise every process that a test starts would compile the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(50_000)  # By default, imports set off hundreds of needless collections.

_scratch = Path(tempfile.mkdtemp(prefix="leanwall-tests-"))
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
for _name in list(os.environ):
    if _name.endswith("_API_KEY") or (_name.startswith("LEANWALL_") and "_TEST_" not in _name):
        del os.environ[_name]
os.environ.update(LEANWALL_DATA=str(_scratch / "data"), LEANWALL_MODELS=str(_scratch / "models"))

from course.settings import *  # noqa: E402, F403

if _server := os.environ.get("LEANWALL_TEST_POSTGRES"):
    DATABASES = {"default": dj_database_url.parse(f"{_server}/postgres")}
else:  # A file, not memory, so that threads contend for it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(_scratch / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
