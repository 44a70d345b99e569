"""A backup is a zip file: a snapshot of the database, the secret key and any thought files."""

import json
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from course import config
from course.errors import BadInputError
from course.storage import SQLITE

FORMAT = 1
MANIFEST = "leanwall-backup.json"
FILES = (SQLITE, "secret-key")
FOLDERS = ("thoughts",)


def back_up(target: Path) -> None:
    """Safe beside a running server: SQLite's own backup gives one consistent moment."""
    data = _data_folder()
    if not (data / SQLITE).exists():
        raise BadInputError(f"There is no data in {data} to back up. Check LEANWALL_DATA.")
    if target.exists() and not _is_backup(target):
        raise BadInputError(f"{target} exists and is not a backup. Choose another name.")
    others = [data / "secret-key", *(f for folder in FOLDERS for f in (data / folder).rglob("*"))]
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            snapshot, whole = Path(scratch, SQLITE), Path(scratch, "backup")
            with (
                closing(sqlite3.connect(data / SQLITE)) as live,
                closing(sqlite3.connect(snapshot)) as copy,
            ):
                live.backup(copy)
            whole.touch(mode=0o600)
            with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
                made = {"format": FORMAT, "made_at": datetime.now(UTC).isoformat()}
                archive.writestr(MANIFEST, json.dumps(made))
                archive.write(snapshot, SQLITE)
                for file in filter(Path.is_file, others):
                    archive.write(file, file.relative_to(data))
            whole.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise BadInputError(
            f"Cannot write {target}: {getattr(error, 'strerror', error)}."
        ) from error


def restore(source: Path, *, force: bool) -> Path | None:
    """Returns the folder that any earlier data was moved to. Nothing is ever deleted."""
    data = _data_folder()
    if (data / SQLITE).exists() and not force:
        raise BadInputError(f"{data} already holds data. Pass --force to set it aside and restore.")
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    _refuse_while_running(data)
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        _unpack(source, Path(scratch))
        aside = _set_aside(data)
        for item in Path(scratch).iterdir():
            shutil.move(item, data)
    return aside


def _data_folder() -> Path:
    if config.setting("DATABASE_URL"):
        raise BadInputError(
            "Backups cover SQLite only. For PostgreSQL, use pg_dump and pg_restore."
        )
    return config.data_folder()


def _is_backup(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return MANIFEST in archive.namelist()


def _refuse_while_running(data: Path) -> None:
    for file in (data / "serve.lock", *data.glob("worker-*.lock")):
        try:
            with FileLock(file, blocking=False):
                pass
        except Timeout as error:
            raise BadInputError(
                "Leanwall is running on this data. Stop it, then restore."
            ) from error


def _unpack(source: Path, folder: Path) -> None:
    if not _is_backup(source):
        raise BadInputError(f"{source} is missing, or is not a Leanwall backup.")
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(MANIFEST))["format"] != FORMAT:
                raise BadInputError(
                    f"{source} was made by a newer Leanwall. Upgrade to restore it."
                )
            ours = (n for n in archive.namelist() if PurePosixPath(n).parts[0] in FILES + FOLDERS)
            archive.extractall(folder, list(ours))
        with closing(sqlite3.connect(folder / SQLITE)) as database, database:
            # The job engine's own file is not kept, so unfinished jobs are handed to it afresh.
            database.execute("UPDATE jobs_job SET handed_over = 0")
    except (zipfile.BadZipFile, zlib.error, sqlite3.Error, json.JSONDecodeError, KeyError) as error:
        raise BadInputError(f"{source} is damaged ({error}). Nothing was changed.") from error


def _set_aside(data: Path) -> Path | None:
    patterns = (*FILES, *FOLDERS, f"{SQLITE}-*", "jobs.sqlite3*")
    present = [path for pattern in patterns for path in data.glob(pattern)]
    if not present:
        return None
    aside = Path(tempfile.mkdtemp(prefix=f"replaced-{datetime.now():%Y-%m-%d}-", dir=data))
    for path in present:
        shutil.move(path, aside)
    return aside
