"""The backup file: a zip of a SQLite snapshot, the secret key and any thought files."""

import json
import sqlite3
import zipfile
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from course.lib.errors import BadInputError
from course.site.storage import SQLITE

FORMAT = 1
MANIFEST = "leanwall-backup.json"
KEY, THOUGHTS = "secret-key", "thoughts"
CONTENTS = (SQLITE, KEY, THOUGHTS)


def is_backup(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return MANIFEST in archive.namelist()


def pack(target: Path, snapshot: Path, key: str, data: Path) -> None:
    target.touch(mode=0o600)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        made = {"format": FORMAT, "made_at": datetime.now(UTC).isoformat()}
        archive.writestr(MANIFEST, json.dumps(made))
        archive.writestr(KEY, key)
        archive.write(snapshot, SQLITE)
        for file in filter(Path.is_file, (data / THOUGHTS).rglob("*")):
            archive.write(file, file.relative_to(data))


def unpack(source: Path, folder: Path) -> None:
    if not is_backup(source):
        raise BadInputError(f"{source} is missing, or is not a Leanwall backup.")
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(MANIFEST))["format"] != FORMAT:
                raise BadInputError(
                    f"{source} was made by a newer Leanwall. Upgrade to restore it."
                )
            ours = (name for name in archive.namelist() if PurePosixPath(name).parts[0] in CONTENTS)
            archive.extractall(folder, list(ours))
        (folder / KEY).chmod(0o600)
        with closing(sqlite3.connect(folder / SQLITE)) as database, database:
            # The job engine's own records are not kept, so unfinished jobs are handed to it afresh.
            database.execute("UPDATE jobs_job SET handed_over = 0")
            database.execute("DELETE FROM jobs_heartbeat")
    except (zipfile.BadZipFile, zlib.error, sqlite3.Error, ValueError, KeyError, OSError) as error:
        if isinstance(error, BadInputError):
            raise
        raise BadInputError(f"{source} is damaged ({error}). Nothing was changed.") from error
