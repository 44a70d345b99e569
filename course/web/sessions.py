"""Django's database sessions, read with SQL that is compiled once, as every request reads one."""

from typing import Any

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import CharField, DateTimeField
from django.utils import timezone

from course.site.batch import Batch, Parameter

EARLIER_BACKEND = "allauth.account.auth_backends.AuthenticationBackend"
_UNEXPIRED = Batch(
    Session.objects.filter(
        session_key=Parameter("key", CharField()), expire_date__gt=Parameter("now", DateTimeField())
    )
)


class SessionStore(db.SessionStore):
    """Django signs stored sessions with this class's name, so the name must stay."""

    def load(self) -> dict[str, Any]:
        """Django would sign out a session that names the backend of an earlier release."""
        stored = super().load()
        if stored.get(BACKEND_SESSION_KEY) == EARLIER_BACKEND:
            stored[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
        return stored

    def _get_session_from_db(self) -> Session | None:
        if found := _UNEXPIRED.fetch(key=self.session_key, now=timezone.now())[Session]:
            return found[0]
        self._session_key = None  # As Django does, so that a new session gets a new key.
        return None
