"""How much one person may store, so that nobody can fill the disk for everyone."""

from django.conf import settings
from django.utils.module_loading import import_string

from course.classroom.models import User
from course.lib.errors import BadInputError
from course.lib.textfiles import MEGABYTE


def used_by(user: User) -> int:
    return sum(import_string(counter)(user) for counter in settings.QUOTA_COUNTERS)


def check(user: User, more: int) -> None:
    """Refuse if storing `more` bytes would pass the user's quota. Staff have no quota."""
    if not user.teaches and (used := used_by(user)) + more > settings.QUOTA_MB * MEGABYTE:
        raise BadInputError(
            f"You have stored {used / MEGABYTE:.0f} MB, and this would pass your limit of "
            f"{settings.QUOTA_MB} MB. Delete a log or a run of your agent, or ask the site's owner "
            "for more."
        )
