"""Who may open a view."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from course.classroom.models import STAFF, Cohort, Role, User

View = Callable[..., HttpResponse]


class SignedInRequest(HttpRequest):
    user: User


class ClassRequest(SignedInRequest):
    cohort: Cohort
    is_instructor: bool


def learner(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(view: View) -> View:
    return login_required(view)


def owner_only(view: View) -> View:
    @wraps(view)
    def guarded(request: SignedInRequest, **kwargs: Any) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied
        return view(request, **kwargs)

    return signed_in(guarded)


def _for_roles(*roles: str) -> Callable[[View], View]:
    """The address's `slug` becomes `request.cohort`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: ClassRequest, slug: str, **kwargs: Any) -> HttpResponse:
            request.cohort = get_object_or_404(Cohort, slug=slug)
            role = request.user.role_in(request.cohort)
            if role not in roles:
                raise PermissionDenied
            request.is_instructor = role == Role.INSTRUCTOR
            return view(request, **kwargs)

        return signed_in(guarded)

    return decorate


class_staff = _for_roles(*STAFF)
class_instructor = _for_roles(Role.INSTRUCTOR)
