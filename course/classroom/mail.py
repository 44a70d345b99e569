"""Mail is optional: with none configured, staff hand out the same links themselves."""

from collections.abc import Iterable

from django.conf import settings
from django.core.mail import send_mass_mail

from course.classroom import links
from course.classroom.models import Member, User
from course.errors import LeanwallError


def is_configured() -> bool:
    # A link in a mail must not be built from a request's Host header, which anyone can choose.
    return bool(settings.MAIL_URL and settings.PUBLIC_URL)


def send_invitations(places: Iterable[Member]) -> int:
    return _send(
        (
            f"Your place in {place.cohort}",
            f"Hello {place.name},\n\nThis link is yours alone:\n"
            f"{settings.PUBLIC_URL}{place.invitation_path}\n",
            place.email,
        )
        for place in places
    )


def send_sign_in_link(user: User, address: str) -> None:
    link = settings.PUBLIC_URL + links.issue(user)
    body = f"This signs you in as {user.username}, once, within a day:\n{link}\n"
    _send([("Sign in to Leanwall", body, address)])


def _send(mails: Iterable[tuple[str, str, str]]) -> int:
    try:
        return send_mass_mail([(subject, body, None, [to]) for subject, body, to in mails])
    except OSError as error:
        raise LeanwallError(
            f"The mail server failed ({type(error).__name__}). Check LEANWALL_MAIL_URL, or hand "
            "out the links yourself."
        ) from error
