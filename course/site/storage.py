"""Where rows and the secret key are kept."""

import os
import secrets
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, cast

from filelock import FileLock, Timeout

from course import config
from course.lib.errors import BadInputError

SQLITE = "leanwall.sqlite3"


def data_file(name: str) -> Path:
    folder = config.data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"Cannot use {folder} for data: {error.strerror}. Set LEANWALL_DATA to another folder."
        ) from error
    return folder / name


def free_lock(kind: str) -> tuple[int, FileLock]:
    """Acquire the first free numbered lock of this kind. A restore is refused while one is held."""
    for number in count():
        lock = FileLock(data_file(f"{kind}-{number}.lock"))
        with suppress(Timeout):
            lock.acquire(blocking=False)
            break
    return number, lock


def secret_key() -> str:
    if key := config.setting("SECRET_KEY"):
        return key
    if config.setting("DATABASE_URL"):
        raise BadInputError(
            "LEANWALL_DATABASE_URL needs LEANWALL_SECRET_KEY: one long random text, "
            "the same on every machine."
        )
    file = data_file("secret-key")
    with FileLock(data_file("secret-key.lock")):
        if not file.exists() or not file.read_text().strip():
            file.touch(mode=0o600)
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text().strip()


def database() -> dict[str, Any]:
    if url := config.setting("DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://")):
            raise BadInputError("LEANWALL_DATABASE_URL must start with postgresql://.")
        import dj_database_url

        server = dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
        return server | {"OPTIONS": {"connect_timeout": 5, **cast(Any, server.get("OPTIONS", {}))}}
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": os.fspath(data_file(SQLITE)),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that later writes fails at once if the database is busy.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Deleted rows are overwritten, so an erased person's text does not stay in the file.
            "init_command": "PRAGMA secure_delete=ON",
        },
    }
