"""One-time sign-in links, for the owner and for anyone who has forgotten their password."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.urls import reverse
from django.utils import timezone

from course.classroom.models import OWNER, STAFF, SignInLink, User
from course.lib.errors import BadInputError

LIFETIME = timedelta(days=1)


def owner() -> User:
    defaults = {"is_staff": True, "is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(username=OWNER, defaults=defaults)[0]


def user_named(username: str | None) -> User:
    """The person that a command names, who is by default the owner."""
    default = owner()
    if user := User.objects.filter(username__iexact=username or default.username).first():
        return user
    raise BadInputError(f'There is no user "{username}". Give their username.')


def issue(user: User) -> str:
    """Create a sign-in link for the user, and return its path."""
    now, token = timezone.now(), secrets.token_urlsafe(24)
    SignInLink.objects.filter(expires_at__lt=now).delete()
    SignInLink.objects.create(digest=_digest(token), user=user, expires_at=now + LIFETIME)
    return reverse("sign-in-link", args=[token])


def redeem(token: str) -> User | None:
    unspent = SignInLink.objects.filter(digest=_digest(token), expires_at__gt=timezone.now())
    link = unspent.select_related("user").first()
    # If two requests race, only the one that deletes the row is signed in.
    return link.user if link and unspent.delete()[0] and link.user.is_active else None


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def may_issue(issuer: User, user: User) -> bool:
    """A link opens the whole account, so the issuer must be staff in each of the user's classes."""
    if issuer.is_staff:
        return True
    return not user.teaches and all(issuer.role_in(place.cohort) in STAFF for place in user.places)
