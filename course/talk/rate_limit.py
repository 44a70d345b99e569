"""Refusing too many votes or questions before they cost a write.

Each web process keeps its own counts.
"""

import time

from django.core.cache.backends.locmem import LocMemCache

from course.classroom.models import User
from course.lib.errors import BadInputError

_counts = LocMemCache("rate-limit", {"OPTIONS": {"MAX_ENTRIES": 20_000}})


class RateLimitError(BadInputError):
    pass


def check(user: User, what: str, *, limit: int, seconds: int) -> None:
    key = f"{what}.{user.id}.{user.date_joined.timestamp()}"
    count, ends = _counts.get(key, (0, time.time() + seconds))
    left = max(ends - time.time(), 1)
    if count >= limit:
        raise RateLimitError(f"That is too many {what}. Wait {left:.0f} s, then send it again.")
    _counts.set(key, (count + 1, ends), left)
