"""What someone sent after their sign-in had expired, held until they sign in again."""

import json
import secrets
from dataclasses import asdict

from django.http import HttpRequest, HttpResponse

from course.classroom.models import Cohort, User
from course.exercises import work
from course.exercises.models import HeldEdit
from course.lib.errors import BadInputError

COOKIE = "held"
KEPT_SECONDS = 24 * 3600
# Anyone can post, so what is held for people who are not signed in is small and bounded.
MOST_HELD, LARGEST_BYTES = 300, 100_000


def hold(
    request: HttpRequest,
    response: HttpResponse,
    author: User,
    cohort: Cohort | None,
    exercise_id: str,
    edit: work.Edit,
) -> bool:
    """Store an edit, and tie it to this browser with a cookie. False if there is no room."""
    if len(json.dumps(edit.answers)) > LARGEST_BYTES or HeldEdit.objects.count() >= MOST_HELD:
        return False
    browser = _browser(request) or secrets.token_hex(16)
    HeldEdit.objects.update_or_create(
        browser=browser,
        author=author,
        exercise_id=exercise_id,
        defaults={"cohort": cohort, "edit": asdict(edit)},
    )
    response.set_signed_cookie(
        COOKIE,
        browser,
        max_age=KEPT_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=request.is_secure(),
    )
    return True


def restore_held(request: HttpRequest, user: User, exercise_id: str) -> bool:
    """Save what this browser sent in this person's name. False if it sent nothing."""
    if not (browser := _browser(request)):
        return False
    waiting = HeldEdit.objects.filter(browser=browser, author=user, exercise_id=exercise_id)
    if (held := waiting.first()) is None:
        return False
    try:
        work.save(user, held.cohort, exercise_id, work.Edit(**held.edit))
    except BadInputError:  # It waits until the draft's other versions have been settled.
        return False
    held.delete()
    return True


def _browser(request: HttpRequest) -> str:
    return request.get_signed_cookie(COOKIE, default="") or ""
