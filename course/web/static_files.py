"""Styles and scripts, with the compressed copies that the static file server looks for."""

import hashlib
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from django.contrib.staticfiles.finders import find
from servestatic.compress import Compressor

from course import config
from course.site.storage import data_file


def folders() -> dict[str, Path]:
    """The folders of static files, by the URL prefix that each is served at."""
    return {
        "static": config.shipped("static"),
        "static/django_htmx": Path(str(find("django_htmx"))),
    }


def compressed_folders() -> dict[str, Path]:
    """The folders with compressed copies, made once a version. On a full disk, the plain ones."""
    files = sorted(file for folder in folders().values() for file in folder.rglob("*.*"))
    digest = hashlib.sha256(b"".join(f.name.encode() + f.read_bytes() for f in files)).hexdigest()
    target = data_file(f"static-{digest[:12]}")
    if not target.exists():
        for older in target.parent.glob("static-*"):
            if older != target:  # Another process may just have made it.
                shutil.rmtree(older, ignore_errors=True)
        with suppress(OSError), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            for prefix, folder in folders().items():
                shutil.copytree(folder, Path(scratch, prefix))
            compressor = Compressor(use_brotli=False, use_zstd=False, quiet=True)
            for file in list(Path(scratch).rglob("*.*")):
                compressor.compress(file)
            Path(scratch, "static").rename(target)
    return {"static": target} if target.exists() else folders()
