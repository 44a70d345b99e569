"""Counting who is watching, across web processes."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from course.live.models import Presence

COUNTED = "counted."
"""Streams are counted on the topics whose names start with this."""

FORGOTTEN_AFTER = timedelta(seconds=50)


@transaction.atomic
def report(process: str, counts: dict[str, int]) -> None:
    now = timezone.now()
    Presence.objects.filter(Q(process=process) | Q(at__lt=now - FORGOTTEN_AFTER)).delete()
    Presence.objects.bulk_create(
        Presence(topic=topic, process=process, streams=streams, at=now)
        for topic, streams in counts.items()
    )


def watching(topic: str) -> int:
    recent = Presence.objects.filter(topic=topic, at__gt=timezone.now() - FORGOTTEN_AFTER)
    return recent.aggregate(total=Sum("streams"))["total"] or 0
