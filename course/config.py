"""The LEANWALL_* environment variables, and where the shipped files are."""

import os
import re
from datetime import timedelta
from functools import cache
from pathlib import Path

import platformdirs

from course.lib.errors import BadInputError

# With Python's default of 700, the collector runs hundreds of times while Django is imported.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
PACKAGE = Path(__file__).resolve().parent
UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


@cache
def shipped(folder: str) -> Path:
    """Return a shipped folder. It is beside the package in a checkout, and inside it in a wheel."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def setting(name: str) -> str:
    """Return the environment variable LEANWALL_`name`, or "" if it is not set."""
    return os.environ.get(f"LEANWALL_{name}", "").strip()


def interval(name: str, default: str) -> timedelta | None:
    """Read a setting like "30m" or "4h". Return None if it is "off"."""
    given = (setting(name) or default).lower()
    if given == "off":
        return None
    if found := re.fullmatch(r"([1-9]\d{0,5}) ?([smhd])", given):
        return timedelta(**{UNITS[found[2]]: int(found[1])})
    raise BadInputError(f'LEANWALL_{name} must be like 90s, 30m, 4h, 1d or off, not "{given}".')


def whole_number(name: str, default: int, *, least: int) -> int:
    given = setting(name) or str(default)
    if not given.isdecimal() or int(given) < least:
        raise BadInputError(f'LEANWALL_{name} must be a whole number from {least}, not "{given}".')
    return int(given)


def _folder(name: str, default: Path) -> Path:
    return _resolved(setting(name) or default)


@cache
def _resolved(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()


@cache
def _platform_folders() -> tuple[Path, Path]:
    """Return this platform's user data folder and user cache folder."""
    folders = platformdirs.PlatformDirs("leanwall", appauthor=False)
    return folders.user_data_path, folders.user_cache_path


def data_folder() -> Path:
    return _folder("DATA", _platform_folders()[0])


def models_folder() -> Path:
    return _folder("MODELS", _platform_folders()[1] / "models")


def lessons_folder() -> Path:
    return _folder("LESSONS", shipped("lessons"))


def model_name() -> str:
    return setting("MODEL") or "embedded"
