"""Work that recurs. The engine's scheduler ticks, and each tick does whichever routines are due.

A routine's last time is a row that one worker can claim, so it fires once however many workers
there are, and once after downtime however many intervals were missed.
"""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import Error, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from course.jobs.models import Routine

LONGEST_TICK = 30
CLOCK_TOLERANCE = timedelta(minutes=1)
logger = logging.getLogger(__name__)


def tick_seconds() -> int:
    intervals = [every.total_seconds() for _, every in settings.ROUTINES.values() if every]
    return int(max(1, min(LONGEST_TICK, *intervals)))


def run_due() -> None:
    now = timezone.now()
    for name, (function, every) in settings.ROUTINES.items():
        if every is None:
            continue
        last = Routine.objects.get_or_create(name=name, defaults={"last_at": now})[0].last_at
        # Ticks are never exactly on time, and one that is early should not cost a whole tick.
        if now - last >= every - timedelta(seconds=0.5):
            with transaction.atomic():
                if Routine.objects.filter(name=name, last_at=last).update(last_at=now):
                    guarded(import_string(function))


def reset_future_times() -> bool:
    """Restart the interval of any routine whose last time is in the future. True if one was."""
    now = timezone.now()
    ahead = Routine.objects.filter(last_at__gt=now + CLOCK_TOLERANCE)
    return ahead.exists() and bool(ahead.update(last_at=now))


def guarded(function: Callable[[], object]) -> None:
    """Call `function` and log any bug in it, so that one routine cannot stop the others."""
    try:
        function()
    except Error:
        raise
    except Exception:
        logger.exception("%s broke", function.__name__)
