"""Which workers are alive. DBOS recovers a dead worker's jobs only when it is told who died."""

from datetime import datetime, timedelta

from django.utils import timezone

from course.jobs.models import Heartbeat
from course.jobs.routines import CLOCK_TOLERANCE

INTERVAL = timedelta(seconds=3)
EXPIRES_AFTER = 4 * INTERVAL
GRACE = EXPIRES_AFTER
"""How long the other workers get to reconnect after a database outage."""


def beat(worker: str, **address: object) -> None:
    Heartbeat.objects.update_or_create(worker=worker, defaults={"at": timezone.now(), **address})


def expire(worker: str) -> None:
    """Expire this worker's heartbeat, so that another worker adopts its jobs at once."""
    Heartbeat.objects.filter(worker=worker).update(at=timezone.now() - EXPIRES_AFTER)


def expired(connected_since: datetime) -> list[Heartbeat]:
    """The heartbeats of dead workers. Empty just after an outage, when all of them look stale."""
    now = timezone.now()
    # If the clock was set back, a dead worker would look alive until the clock caught up.
    Heartbeat.objects.filter(at__gt=now + CLOCK_TOLERANCE).update(at=now)
    if now - connected_since < GRACE:
        return []
    return list(Heartbeat.objects.filter(at__lte=now - EXPIRES_AFTER))


def forget(heartbeat: Heartbeat) -> None:
    """Delete a dead worker's heartbeat, unless that worker has come back since it was read."""
    Heartbeat.objects.filter(worker=heartbeat.worker, at=heartbeat.at).delete()
