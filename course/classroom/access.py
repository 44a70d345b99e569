"""Who may open a view."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q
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


def own_work(user: User | None) -> Q:
    """Matches the rows that a person owns in their present class. A visitor owns none."""
    return Q(owner=user, cohort=user.cohort if user else None)


def signed_in(view: View) -> View:
    return login_required(view)


def _for_users(admits: Callable[[User], bool]) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, **kwargs: Any) -> HttpResponse:
            if not admits(request.user):
                raise PermissionDenied
            return view(request, **kwargs)

        return signed_in(guarded)

    return decorate


owner_only = _for_users(lambda user: user.is_staff)
staff_only = _for_users(lambda user: user.teaches)


def _for_roles(*roles: str) -> Callable[[View], View]:
    """Admit these roles in the class that the URL's `slug` names, and set `request.cohort`."""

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
