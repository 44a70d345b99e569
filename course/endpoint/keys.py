"""Making a personal key, and finding the one that a request carries."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import CharField
from django.utils import timezone

from course.classroom.models import User
from course.endpoint.errors import ApiError
from course.endpoint.models import Key
from course.lib.errors import BadInputError
from course.site.batch import Batch, Parameter

MOST_KEYS = 20
PREFIX = "sk-leanwall-"

_KEY = Batch(Key.objects.filter(digest=Parameter("digest", CharField()), owner__is_active=True))


def issue(owner: User, name: str = "") -> str:
    """Make a key, and return it. It cannot be read again."""
    if Key.objects.filter(owner=owner).count() >= MOST_KEYS:
        raise BadInputError(
            f"One person may have {MOST_KEYS} keys. Revoke one on the site's /agent/ page first."
        )
    secret = PREFIX + secrets.token_hex(24)
    Key.objects.create(owner=owner, digest=_digest(secret), name=name, ending=secret[-4:])
    return secret


def authenticate(authorization: str) -> Key:
    """Return the key in an Authorization header, and note that it was used."""
    scheme, _, secret = authorization.strip().partition(" ")
    found = _KEY.fetch(digest=_digest(secret.strip()))[Key] if scheme.lower() == "bearer" else []
    if not found:
        problem = "This key is unknown or revoked." if secret else "The request has no key."
        advice = "Make one on this site's /agent/ page, and send it as: Authorization: Bearer KEY"
        raise ApiError(401, "invalid_api_key", f"{problem} {advice}")
    key, now = found[0], timezone.now()
    if key.used_at is None or now - key.used_at > timedelta(minutes=1):
        Key.objects.filter(id=key.id).update(used_at=now)
    return key


def _digest(secret: str) -> str:
    # A key is long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
