"""Making and restoring backups. A restore sets the earlier data aside, and never deletes it."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from course import config
from course.backups import archive, postgres
from course.lib.errors import BadInputError
from course.site.storage import SQLITE, secret_key

RUNNING = "Leanwall is running on this data. Stop it, then restore."


def back_up(target: Path) -> None:
    """Write a consistent snapshot to `target`. It is safe to do while the server runs."""
    data = config.data_folder()
    if not _holds_data():
        raise BadInputError(
            f"There is no data in {_data_location()} to back up. Check LEANWALL_DATA."
        )
    if target.exists() and not archive.is_backup(target):
        raise BadInputError(f"{target} exists and is not a backup. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            snapshot, packed = Path(scratch, SQLITE), Path(scratch, "backup")
            (postgres.copy_out if _on_postgres() else _copy_sqlite)(snapshot)
            archive.pack(packed, snapshot, secret_key(), data)
            packed.replace(target)
    except (OSError, sqlite3.Error) as error:
        why = getattr(error, "strerror", error)
        raise BadInputError(f"Cannot write {target}: {why}.") from error


def restore(source: Path, *, force: bool) -> Path | None:
    """Restore a backup, and return the folder that any earlier data was moved to."""
    data = config.data_folder()
    holds_data = _holds_data()
    if holds_data and not force:
        raise BadInputError(
            f"{_data_location()} already holds data. Pass --force to set it aside and restore."
        )
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    if _is_running(data) or (_on_postgres() and postgres.has_other_users()):
        raise BadInputError(RUNNING)

    with tempfile.TemporaryDirectory(dir=data) as scratch:
        archive.unpack(source, Path(scratch))
        if _on_postgres():
            if holds_data:
                back_up(data / "replaced.zip")
            postgres.copy_in(snapshot := Path(scratch, SQLITE))
            for file in snapshot.parent.glob(f"{SQLITE}*"):
                file.unlink()
        aside = _set_aside(data)
        for item in Path(scratch).iterdir():
            shutil.move(item, data)
    return aside


def _on_postgres() -> bool:
    return bool(config.setting("DATABASE_URL"))


def _holds_data() -> bool:
    return postgres.holds_data() if _on_postgres() else (config.data_folder() / SQLITE).exists()


def _data_location() -> str:
    return "The PostgreSQL database" if _on_postgres() else str(config.data_folder())


def _copy_sqlite(snapshot: Path) -> None:
    with (
        closing(sqlite3.connect(config.data_folder() / SQLITE)) as live,
        closing(sqlite3.connect(snapshot)) as copy,
    ):
        live.backup(copy)


def _is_running(data: Path) -> bool:
    try:
        for file in (*data.glob("serve*.lock"), *data.glob("worker-*.lock")):
            with FileLock(file, blocking=False):
                pass
    except Timeout:
        return True
    return False


def _set_aside(data: Path) -> Path | None:
    patterns = (*archive.CONTENTS, f"{SQLITE}-*", "jobs.sqlite3*", "replaced.zip")
    present = [path for pattern in patterns for path in data.glob(pattern)]
    if not present:
        return None
    aside = Path(tempfile.mkdtemp(prefix=f"replaced-{datetime.now():%Y-%m-%d}-", dir=data))
    for path in present:
        shutil.move(path, aside)
    return aside
