"""Attaching a result to a worksheet. Handing that in is what shows the task to staff."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from course.cockpit.models import StoredTranscript
from course.exercises import work
from course.exercises.kinds.worksheet import Answers, Worksheet
from course.exercises.models import Draft, Submission
from course.lab.models import Trial
from course.markup.lesson import Exercise, Lesson

WRITER = "experiment"


def worksheet_among(lessons: Iterable[Lesson], preferred: str) -> tuple[Lesson, Exercise] | None:
    """The worksheet with that id, or else the first."""
    found = [(at, e) for at in lessons for e in at.all(Exercise) if e.kind == Worksheet.name]
    return min(found, key=lambda pair: pair[1].id != preferred, default=None)


@transaction.atomic
def attach(trial: Trial, worksheet: Exercise) -> None:
    """Make a result the evidence on its owner's draft, in the class that it was run in."""
    whose = {"owner": trial.owner, "cohort": trial.cohort, "exercise_id": worksheet.id}
    draft = Draft.objects.select_for_update().filter(**whose).first() or Draft()
    answers = (draft.answers or Answers().to_json()) | {"evidence": str(trial.id)}
    work.save(trial.owner, trial.cohort, worksheet.id, work.Edit(answers, draft.revision, WRITER))


def show_to_staff(instance: Submission, **_: Any) -> None:
    if instance.trial and instance.trial.withheld:
        Trial.objects.filter(id=instance.trial.id).update(withheld=False)
        StoredTranscript.objects.filter(run__trial=instance.trial).update(withheld=False)
