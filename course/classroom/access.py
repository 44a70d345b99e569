"""Who may open a view."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from course.classroom.models import User

View = Callable[..., HttpResponse]


class SignedInRequest(HttpRequest):
    user: User


def learner(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(view: View) -> View:
    return login_required(view)


def staff_only(view: View) -> View:
    @wraps(view)
    def guarded(request: SignedInRequest, **kwargs: Any) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied
        return view(request, **kwargs)

    return signed_in(guarded)
