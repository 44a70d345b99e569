from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from course.lab.imports import MAX_UPLOAD, TOO_LARGE
from course.web.error_pages import error_page

Handler = Callable[[HttpRequest], HttpResponse]

LARGEST_FORM = 2_500_000
TOO_LONG = "It is over the limit of 2.5 MB. Shorten it."
POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def size_limit(path: str) -> int:
    return LARGEST_FORM + (MAX_UPLOAD if path == reverse("import") else 0)


def limit_size(get_response: Handler) -> Handler:
    """Refuses a large request from its header, before any of it is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > (limit := size_limit(request.path)):
            reason = TOO_LARGE if limit > LARGEST_FORM else TOO_LONG
            return error_page("That was too large", reason, 413)
        return get_response(request)

    return middleware


def redirect_htmx_to_sign_in(get_response: Handler) -> Handler:
    """Send the whole page to sign in, or htmx would paste the sign-in page into a panel."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response, htmx = get_response(request), HtmxDetails(request)
        if htmx and response.get("Location", "").startswith(sign_in := reverse("account_login")):
            back = urlencode({"next": htmx.current_url_abs_path or "/"})
            return HttpResponseClientRedirect(f"{sign_in}?{back}")
        return response

    return middleware
