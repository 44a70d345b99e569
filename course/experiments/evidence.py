"""Attaching a result to a worksheet. Handing that in is what shows the task to staff."""

from collections.abc import Iterable
from typing import Any

from course.cockpit.models import StoredTranscript
from course.exercises.kinds.worksheet import Worksheet
from course.exercises.models import Submission
from course.lab.models import Trial
from course.markup.lesson import Exercise, Lesson


def worksheet_among(lessons: Iterable[Lesson], preferred: str) -> tuple[Lesson, Exercise] | None:
    """The worksheet with that id, or else the first."""
    found = [(at, e) for at in lessons for e in at.all(Exercise) if e.kind == Worksheet.name]
    return min(found, key=lambda pair: pair[1].id != preferred, default=None)


def show_to_staff(instance: Submission, **_: Any) -> None:
    if instance.trial and instance.trial.withheld:
        Trial.objects.filter(id=instance.trial.id).update(withheld=False)
        StoredTranscript.objects.filter(run__trial=instance.trial).update(withheld=False)
