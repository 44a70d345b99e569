"""Publishing a change, and the tickets that let a page hear of it.

An event never describes a change. It either carries a small whole state, or tells the page to
fetch its state through an ordinary view. So a reload, a sleep or a dropped connection loses
nothing.
"""

from collections.abc import Collection
from functools import partial

from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.db import transaction
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from course.live.models import Topic

MOST_TICKETS = 20

state_published = Signal()
"""Sent with `topic`, so that this process's own streams need not wait for the next poll."""


def publish(name: str) -> None:
    if not Topic.objects.filter(name=name).update(
        version=F("version") + 1, changed_at=timezone.now()
    ):
        Topic.objects.bulk_create([Topic(name=name, version=1)], ignore_conflicts=True)


def publish_state(name: str, version: int, state: str) -> None:
    topic = Topic(name=name, version=version, state=state)
    if not Topic.objects.filter(name=name).update(
        version=version, state=state, changed_at=topic.changed_at
    ):
        topic.save()
    transaction.on_commit(partial(state_published.send, Topic, topic=topic))


def current(names: Collection[str]) -> list[Topic]:
    """The present state of each topic: from its row, or computed if it is in COMPUTED_TOPICS."""
    makers = {name: settings.COMPUTED_TOPICS.get(name.partition(".")[0]) for name in names}
    known = Topic.objects.in_bulk([name for name, maker in makers.items() if not maker])
    return [
        import_string(maker)(name) if maker else known.get(name) or Topic(name=name)
        for name, maker in makers.items()
    ]


def ticket(name: str) -> str:
    """Sign a topic's name. Only a view that has checked access to its subject may hand one out."""
    return Signer(salt="live").sign(name)


def redeem(tickets: list[str]) -> set[str]:
    """The topics that these tickets open, or none at all if any is forged."""
    try:
        return {Signer(salt="live").unsign(signed) for signed in tickets[:MOST_TICKETS]}
    except BadSignature:
        return set()


def event(topic: Topic) -> bytes:
    lines = f"data: {ticket(topic.name)}\ndata: {topic.state}"
    return f"retry: 1000\n{lines}\n\n".encode()
