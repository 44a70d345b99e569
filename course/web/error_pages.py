"""Error pages that name the cause in plain words, and render without the database."""

import logging
import sys
from collections.abc import Callable

from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from course.catalogue.access import NotOpenError
from course.lib.errors import BadInputError
from course.site.log_format import cause_of, is_outage

DATABASE_UNREACHABLE = "The database cannot be reached just now."
DISK_FULL = "The server cannot write to its disk, which may be full."
UNSTORABLE = "It holds a character, or is of a length, that cannot be stored. Go back and mend it."
SERVER_ERROR = (
    "Your saved work is safe. Try again; if it happens twice, the server’s log has the details."
)

logger = logging.getLogger(__name__)


class ErrorPageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_outage(error):
            logger.warning("A page could not use the database: %s", cause_of(error))
            return _outage(request, error)
        if isinstance(error, NotOpenError):
            return render(request, "catalogue/not_open.html", vars(error), status=404)
        if isinstance(error, DataError):
            return _error_response(request, "That cannot be saved", UNSTORABLE, 400)
        if isinstance(error, BadInputError):  # A run of a scenario that has been removed, say.
            return _error_response(request, "That cannot be shown", str(error), 409)
        return None


def server_error(request: HttpRequest) -> HttpResponse:
    """The 500 page. It also sees outages that strike outside a view, as when a session is saved."""
    if (error := sys.exception()) and is_outage(error):
        return _outage(request, error)
    return _error_response(request, "Something broke on the server", SERVER_ERROR, 500)


def _outage(request: HttpRequest, error: BaseException) -> HttpResponse:
    cause = DISK_FULL if "disk" in f"{error} {error.__context__}".lower() else DATABASE_UNREACHABLE
    reason = f"{cause} What you had saved is safe. Try again in a moment."
    response = _error_response(request, "Back shortly", reason, 503)
    response["Retry-After"] = "5"
    return response


def _error_response(request: HttpRequest, title: str, reason: str, status: int) -> HttpResponse:
    if "text/html" not in request.headers.get("Accept", ""):
        return HttpResponse(reason, "text/plain; charset=utf-8", status)
    return error_page(title, reason, status)


def error_page(title: str, reason: str, status: int) -> HttpResponse:
    return render(None, "home/fault.html", {"title": title, "reason": reason}, status=status)
