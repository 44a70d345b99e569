"""What the scheduler calls: the three tasks, and the watch for reasons to hurry."""

from datetime import timedelta

from django.utils import timezone

from course.classroom.models import Cohort
from course.cognition import files, health, tasks
from course.cognition.models import Cycle, Task, Trigger
from course.exercises.models import Assignment, Submission
from course.exercises.status import LAST_MINUTE
from course.talk.models import Talk

STALE_NEWS = timedelta(days=1)
SURGE_WITHIN = timedelta(hours=1)
SMALLEST_SURGE, SURGE_SHARE = 10, 0.5


def cognition_cycle() -> None:
    for cohort in Cohort.objects.all():
        tasks.request(Task.CYCLE, cohort, Trigger.SCHEDULED)


def self_observation() -> None:
    for cohort in Cohort.objects.all():
        tasks.request(Task.SELF_OBSERVATION, cohort, Trigger.SCHEDULED)


def engine_audit() -> None:
    tasks.request(Task.AUDIT, None, Trigger.SCHEDULED)


def react() -> None:
    for cohort in Cohort.objects.all():
        if cause := _news(cohort):
            tasks.request(Task.CYCLE, cohort, Trigger.REACTIVE, cause)


def maintain_this_machine() -> None:
    health.take_sample()
    files.rewrite_quietly()


def _news(cohort: Cohort) -> str:
    """Since the class's last cycle was asked for, so nothing is reacted to twice."""
    now, last = timezone.now(), Cycle.objects.filter(cohort=cohort, task=Task.CYCLE).first()
    since = max(now - STALE_NEWS, last.created_at) if last else now - STALE_NEWS
    closing = (since - LAST_MINUTE, now - LAST_MINUTE)
    if Assignment.objects.filter(cohort=cohort, due_at__range=closing).exists():
        return "a deadline passed"
    if Talk.objects.filter(cohort=cohort, is_rehearsal=False, ended_at__gt=since).exists():
        return "a talk ended"
    recent = Submission.objects.filter(
        cohort=cohort, submitted_at__gt=max(since, now - SURGE_WITHIN)
    )
    if recent.count() >= max(SMALLEST_SURGE, SURGE_SHARE * cohort.students.count()):
        return "submissions surged"
    return ""
