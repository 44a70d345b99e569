"""Look into JSON of any shape. No function here raises on a value of the wrong type."""

import json
from typing import Any

from course.wall.wire import Json


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """Return a list as it is, None as an empty list, and anything else as a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_text(value: Any) -> str:
    """Return a string as it is, None as an empty string, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def get(value: Any, *paths: str) -> Any:
    """Return the value at the first dotted path that leads to one, or None."""
    for path in paths:
        found = value
        for key in path.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        if found is not None:
            return found
    return None


def get_text(value: Any, *paths: str) -> str:
    return as_text(get(value, *paths))


def get_list(value: Any, *paths: str) -> list[Any]:
    return as_list(get(value, *paths))


def get_count(value: Any, *paths: str) -> int | None:
    """Return the first whole number at one of the paths that could be a count, even in quotes."""
    for found in (get(value, path) for path in paths):
        is_digits = isinstance(found, str) and found.isdecimal() and len(found) <= 12
        if is_digits or (type(found) in (int, float) and 0 <= found < 1e12):
            return int(found)
    return None


def parsed(value: Any) -> Any:
    """Return the object or list that a string spells in JSON, or else the value itself."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "["):
        try:
            return json.loads(value, strict=False)
        except (ValueError, RecursionError):
            return value
    return value
