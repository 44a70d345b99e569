"""Refusing a flood before it costs a write. Each web process counts for itself."""

import time

from django.core.cache.backends.locmem import LocMemCache

from course.classroom.models import User
from course.errors import BadInputError

_counts = LocMemCache("floods", {"OPTIONS": {"MAX_ENTRIES": 20_000}})


class FloodError(BadInputError):
    pass


def limit(user: User, what: str, *, most: int, seconds: int) -> None:
    key = f"{what}.{user.id}.{user.date_joined.timestamp()}"
    count, ends = _counts.get(key, (0, time.time() + seconds))
    left = max(ends - time.time(), 1)
    if count >= most:
        raise FloodError(f"That is too many {what}. Wait {left:.0f} s, then send it again.")
    _counts.set(key, (count + 1, ends), left)
