"""The page around a lesson's text: its head and the site's header, rendered once for students."""

from dataclasses import dataclass
from functools import lru_cache

from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.template.loader import render_to_string

from course.classroom.access import learner
from course.markup.lesson import Lesson
from course.site.fragments import Fragment, slot

TEMPLATE = "reading/lesson.html"


@dataclass(frozen=True)
class AnyStudent:
    """Stands in for the user in a shared frame, which can therefore show nothing else of theirs."""

    is_guest: bool
    is_authenticated = True
    teaches = False

    def __str__(self) -> str:
        return slot("name")


def in_frame(request: HttpRequest, lesson: Lesson, article: str) -> str:
    """Only students share a frame: the others' follow edits. One with a message is not shared."""
    user = learner(request)
    if user is None or user.teaches or get_messages(request):
        return render_to_string(TEMPLATE, {"lesson": lesson, "article": article}, request)
    frame = _shared_frame(lesson, AnyStudent(user.is_guest), request.session.get("following"))
    return frame.fill(request, name=str(user), article=article)


@lru_cache(maxsize=256)
def _shared_frame(lesson: Lesson, user: AnyStudent, following: str | None) -> Fragment:
    """`following` is the id of the talk that the header leads back to."""
    request = {"session": {"following": following}}
    context = {"lesson": lesson, "article": slot("article"), "user": user, "request": request}
    return Fragment(TEMPLATE, context)
