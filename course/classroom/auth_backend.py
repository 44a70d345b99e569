"""allauth's backend, reading the user with SQL that is compiled once, as every request does."""

from allauth.account import auth_backends

from course.classroom.models import User
from course.classroom.reader import READER
from course.site.batch import Batch

_USER = Batch(User.objects.filter(id=READER))


class AuthenticationBackend(auth_backends.AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        found = _USER.fetch(reader=user_id)[User]
        return next(filter(self.user_can_authenticate, found), None)
