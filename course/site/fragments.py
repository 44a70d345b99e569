"""HTML that is rendered once and shared, with slots for the few values that differ by request."""

import secrets

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.functional import SimpleLazyObject
from django.utils.html import conditional_escape
from django.utils.safestring import mark_safe

# It never reaches a browser, so no text that a user writes can pass for a slot.
_MARK = secrets.token_hex(16)


def slot(name: str) -> str:
    """A stand-in, in a fragment's context, for a value that `Fragment.fill` is given later."""
    return f"{_MARK}{name}{_MARK}"


class Fragment:
    """It is rendered with no request, so it holds no user, session or token but through slots."""

    def __init__(self, template: str, context: dict[str, object]) -> None:
        html = render_to_string(template, {"csrf_token": slot("csrf_token"), **context})
        self._pieces = html.split(_MARK)

    def fill(self, request: HttpRequest, **values: str) -> str:
        pieces = list(self._pieces)
        if "csrf_token" in pieces:
            values["csrf_token"] = _token_for(request)
        pieces[1::2] = [conditional_escape(values[name]) for name in pieces[1::2]]
        return mark_safe("".join(pieces))


def csrf(request: HttpRequest) -> dict[str, object]:
    """A context processor that gives a request's templates the same token as its fragments."""
    return {"csrf_token": SimpleLazyObject(lambda: _token_for(request))}


def _token_for(request: HttpRequest) -> str:
    """One masked token serves a whole response, as each mask costs Django 32 system calls."""
    if "masked_csrf_token" not in vars(request):
        vars(request)["masked_csrf_token"] = get_token(request)
    return str(vars(request)["masked_csrf_token"])
