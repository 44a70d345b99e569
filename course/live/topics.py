"""Publishing a change, and the tickets that let a page hear of it.

An event says only that a topic changed. The page then fetches its whole present state through an
ordinary view, so a reload, a sleep or a dropped connection loses nothing.
"""

from collections.abc import Iterable

from django.core.signing import BadSignature, Signer
from django.db.models import F

from course.live.models import Topic

MOST_TICKETS = 20


def publish(name: str) -> None:
    if not Topic.objects.filter(name=name).update(version=F("version") + 1):
        Topic.objects.bulk_create([Topic(name=name, version=1)], ignore_conflicts=True)


def versions(names: Iterable[str]) -> dict[str, int]:
    return dict(Topic.objects.filter(name__in=names).values_list("name", "version"))


def ticket(name: str) -> str:
    """Only a view that has already let someone see the subject hands one out."""
    return Signer(salt="live").sign(name)


def redeem(tickets: list[str]) -> dict[str, str]:
    """The tickets by topic. Empty if any is forged."""
    try:
        return {Signer(salt="live").unsign(signed): signed for signed in tickets[:MOST_TICKETS]}
    except BadSignature:
        return {}


def event(signed: str) -> bytes:
    return f"retry: 1000\ndata: {signed}\n\n".encode()
