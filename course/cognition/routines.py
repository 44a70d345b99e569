"""The scheduler's entry points: the three tasks, and the check for reactive cycles."""

from datetime import timedelta

from django.utils import timezone

from course.classroom.models import Cohort
from course.cognition import files, health, tasks
from course.cognition.models import Cycle, Task, Trigger
from course.exercises.models import Assignment, Submission
from course.exercises.status import LAST_MINUTE
from course.talk.models import Talk

MAX_EVENT_AGE = timedelta(days=1)
SURGE_WINDOW = timedelta(hours=1)
MIN_SURGE, SURGE_SHARE = 10, 0.5


def cognition_cycle() -> None:
    for cohort in Cohort.objects.all():
        tasks.request(Task.CYCLE, cohort, Trigger.SCHEDULED)


def self_observation() -> None:
    for cohort in Cohort.objects.all():
        tasks.request(Task.SELF_OBSERVATION, cohort, Trigger.SCHEDULED)


def engine_audit() -> None:
    tasks.request(Task.AUDIT, None, Trigger.SCHEDULED)


def react() -> None:
    """Request an early cycle for each class in which something notable has happened."""
    for cohort in Cohort.objects.all():
        if cause := _reason_to_react(cohort):
            tasks.request(Task.CYCLE, cohort, Trigger.REACTIVE, cause)


def maintain_this_machine() -> None:
    health.take_sample()
    files.rewrite_quietly()


def _reason_to_react(cohort: Cohort) -> str:
    """Return a notable event since the class's last cycle was requested, or "" if none."""
    now, last = timezone.now(), Cycle.objects.filter(cohort=cohort, task=Task.CYCLE).first()
    since = max(now - MAX_EVENT_AGE, last.created_at) if last else now - MAX_EVENT_AGE
    closing = (since - LAST_MINUTE, now - LAST_MINUTE)
    if Assignment.objects.filter(cohort=cohort, due_at__range=closing).exists():
        return "a deadline passed"
    if Talk.objects.filter(cohort=cohort, is_rehearsal=False, ended_at__gt=since).exists():
        return "a talk ended"
    recent = Submission.objects.filter(
        cohort=cohort, submitted_at__gt=max(since, now - SURGE_WINDOW)
    )
    if recent.count() >= max(MIN_SURGE, SURGE_SHARE * cohort.students.count()):
        return "submissions surged"
    return ""
