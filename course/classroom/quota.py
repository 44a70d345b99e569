"""How much one person may store, so that nobody can fill the disk for everyone."""

from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from course.classroom.models import User
from course.classroom.reader import READER
from course.lib.errors import BadInputError
from course.lib.textfiles import MEGABYTE
from course.site.batch import Sums

Sizes = list[QuerySet[Any, Any]]
"""What each of QUOTA_COUNTERS returns: a person's rows, each with its bytes as `amount`."""


def used_by(user: User) -> int:
    return int(sum(_totals().fetch(reader=user.id)))


def check(user: User, more: int) -> None:
    """Refuse if storing `more` bytes would pass the user's quota. Staff have no quota."""
    if not user.teaches and (used := used_by(user)) + more > settings.QUOTA_MB * MEGABYTE:
        raise BadInputError(
            f"You have stored {used / MEGABYTE:.0f} MB, and this would pass your limit of "
            f"{settings.QUOTA_MB} MB. Delete a log or a run of your agent, or ask the site's owner "
            "for more."
        )


@cache
def _totals() -> Sums:
    counters = map(import_string, settings.QUOTA_COUNTERS)
    return Sums(*(rows for sizes in counters for rows in sizes(READER)))
