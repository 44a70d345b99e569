"""Slowing someone who guesses at a password, without shutting out the account's owner.

Wrong passwords are counted for one account at one address. A browser that has signed in to the
account before has a count of its own, as a whole lecture hall can share an address.
"""

from collections.abc import Callable
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

COOKIE = "known-browser"
REMEMBERED_SECONDS = 365 * 24 * 3600


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        name = credentials.get("username", "").lower()
        is_known = constant_time_compare(request.COOKIES.get(COOKIE, ""), _cookie_value(name))
        return f"{name}:{'known' if is_known else request.META.get('REMOTE_ADDR')}"


def remember_browsers(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_sign_in = request.method == "POST" and request.path in (
            reverse("account_login"),
            reverse("account_signup"),
        )
        if is_sign_in and request.user.is_authenticated:
            response.set_cookie(
                COOKIE,
                _cookie_value(request.user.get_username().lower()),
                max_age=REMEMBERED_SECONDS,
                httponly=True,
                samesite="Lax",
                secure=request.is_secure(),
            )
        return response

    return middleware


def _cookie_value(username: str) -> str:
    return salted_hmac("known-browser", username, algorithm="sha256").hexdigest()
