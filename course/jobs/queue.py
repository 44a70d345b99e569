"""Adding and withdrawing jobs, and reading their place in the queue. None of it needs DBOS."""

from datetime import timedelta
from enum import IntEnum

from django.db.models import Max, Min, Q
from django.utils import timezone

from course.jobs import heartbeats
from course.jobs.models import Heartbeat, Job

LANES = {"local": 2, "remote": 8}
"""How many jobs of each lane a worker runs at once. Local ones share this machine's one model."""

BAND = 100_000_000
"""Each urgency has this many priorities of its own. DBOS starts the lowest number first."""


class Urgency(IntEnum):
    PRESENTER = 1
    LEARNER = 2
    BACKGROUND = 3


def enqueue(
    name: str, subject: str, *, lane: str, owner: str = "", urgency: Urgency = Urgency.LEARNER
) -> None:
    """Owners take turns: a job joins the round after its owner's last, or else the present one."""
    floor = urgency * BAND
    band = Job.objects.filter(lane=lane, priority__range=(floor, floor + BAND - 1))
    rounds = band.aggregate(now=Min("priority"), own=Max("priority", filter=Q(owner=owner)))
    priority = rounds["own"] + 1 if rounds["own"] else rounds["now"] or floor
    Job.objects.create(name=name, subject=subject, lane=lane, owner=owner, priority=priority)


def withdraw(name: str, subjects: list[str]) -> None:
    Job.objects.filter(name=name, subject__in=subjects, started=False).delete()


def jobs_ahead(name: str, subjects: list[str]) -> int | None:
    """How many jobs must start before the first of these. None if none of them is waiting."""
    waiting = Job.objects.filter(started=False)
    job = waiting.filter(name=name, subject__in=subjects).order_by("priority", "id").first()
    if job is None:
        return None
    earlier = Q(priority__lt=job.priority) | Q(priority=job.priority, id__lt=job.id)
    return waiting.filter(earlier, lane=job.lane).count()


def is_queued(name: str, subject: str) -> bool:
    return Job.objects.filter(name=name, subject=subject).exists()


def longest_wait() -> timedelta:
    oldest = Job.objects.filter(started=False).aggregate(at=Min("created_at"))["at"]
    return timezone.now() - oldest if oldest else timedelta(0)


def jobs_of(owner: str) -> int:
    return Job.objects.filter(owner=owner).count()


def unfinished_jobs() -> int:
    return Job.objects.count()


def live_workers() -> int:
    return Heartbeat.objects.filter(at__gt=timezone.now() - heartbeats.EXPIRES_AFTER).count()
