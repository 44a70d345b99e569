"""Who may drive a talk, and who may follow it."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from course.catalogue.cache import course
from course.classroom.access import View, learner
from course.classroom.models import STAFF, User
from course.lib.errors import BadInputError
from course.markup.lesson import Lesson
from course.talk.models import ENDED, Talk
from course.talk.rate_limit import RateLimitError

REMOTE = "remote_for"
FOLLOWING = "following"


class Visit:
    """One device's request to one talk."""

    def __init__(self, request: HttpRequest, talk: Talk) -> None:
        self.request, self.talk = request, talk

    @cached_property
    def user(self) -> User | None:
        return learner(self.request)

    @cached_property
    def lesson(self) -> Lesson:
        """The talk's lesson, even if it is held back from the class: the presenter chose it."""
        if lesson := course().lessons.get(self.talk.lesson_slug):
            return lesson
        raise Http404

    @property
    def is_remote(self) -> bool:
        return self.request.session.get(REMOTE) == str(self.talk.id)

    @cached_property
    def drives(self) -> bool:
        talk, user = self.talk, self.user
        if self.is_remote and not talk.ended_at:
            return True
        if user is None or not user.teaches:
            return False
        return user.role_in(talk.cohort) in STAFF if talk.cohort else user.is_staff

    @cached_property
    def attends(self) -> bool:
        return self.user is not None and self.talk.attendances.filter(user=self.user).exists()


def _for(admits: Callable[[Visit], bool]) -> Callable[[View], View]:
    """Make a decorator that turns the address's `id` into a `Visit`, and checks its access."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, id: UUID, **kwargs: Any) -> HttpResponse:
            talk = Talk.objects.select_related("cohort").filter(id=id).first()
            if talk is None:  # A rehearsal is deleted when it ends.
                request.session.pop(FOLLOWING, None)
                raise Http404
            visit = Visit(request, talk)
            try:
                return view(request, visit, **kwargs) if admits(visit) else _refuse(visit)
            except BadInputError as error:
                status = 429 if isinstance(error, RateLimitError) else 409
                return HttpResponse(str(error), "text/plain; charset=utf-8", status)

        return guarded

    return decorate


def _refuse(visit: Visit) -> HttpResponse:
    if not (visit.is_remote and visit.talk.ended_at):
        raise PermissionDenied("This is for the talk's presenter, or for those who joined it.")
    if visit.request.method == "POST":
        raise BadInputError(ENDED)
    return closing_slide(visit)


def closing_slide(visit: Visit) -> HttpResponse:
    """All that a projector or a remote gets once the talk has ended."""
    return render(visit.request, "talk/closing.html", {"talk": visit.talk, "drives": visit.drives})


drivers = _for(lambda visit: visit.drives)
attendees = _for(lambda visit: visit.attends)
everyone_in_the_room = _for(lambda visit: visit.attends or visit.drives)
