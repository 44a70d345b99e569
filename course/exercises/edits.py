"""What staff can do about an edit to the course that would change their class's scores."""

import time
from itertools import takewhile

from django.db import transaction
from django.db.models import F, Max

from course.classroom.models import Cohort
from course.exercises.kinds import KINDS
from course.exercises.models import Assignment, Draft, Fate, KeyView, Submission
from course.exercises.prompts import current_prompts, fingerprint
from course.exercises.student_status import Column
from course.lib.errors import BadInputError
from course.markup.lesson import Exercise

RERUN_SECONDS = 30
"""Short enough that a proxy does not give up on the page."""


def confirm(column: Column, shown: str) -> None:
    if column.edit is None or fingerprint(column.edit) != shown:
        raise BadInputError("The exercise has changed again. Nothing was confirmed, so look again.")
    if column.unchecked:
        raise BadInputError("Run the new hidden tests first, to see what they do to the scores.")
    Assignment.objects.filter(id=column.assignment.id).update(prompt=column.edit, held_edit="")


def rerun_checks(column: Column, exercise: Exercise) -> tuple[int, int]:
    """Check the unchecked submissions for a while. Return how many were done, and are left."""
    waiting, done = column.unchecked, 0
    deadline = time.monotonic() + RERUN_SECONDS
    for submission in takewhile(lambda _: time.monotonic() < deadline, waiting):
        if result := KINDS[submission.kind].check(exercise, submission):
            Submission.objects.filter(id=submission.id).update(result=submission.result | result)
            done += 1
    # The edit is weighed again, now that its scores are known.
    Assignment.objects.filter(id=column.assignment.id).update(held_edit="")
    return done, len(waiting) - done


def keep_or_drop(cohort: Cohort, column: Column, fate: Fate) -> None:
    """Dropping takes the column out of the gradebook. It deletes nothing, and can be undone."""
    Assignment.objects.update_or_create(
        cohort=cohort, exercise_id=column.id, defaults={"fate": fate}
    )


def targets_for(column: Column) -> dict[str, str]:
    """The titles of the exercises that a removed exercise's work could move to, by id."""
    alike = current_prompts().items()
    return {id: prompt["title"] for id, prompt in alike if prompt["kind"] == column.prompt["kind"]}


@transaction.atomic
def move(cohort: Cohort, column: Column, target: str) -> None:
    """Move a removed exercise's work to another exercise, as if it had always been there."""
    if not column.is_removed or target not in targets_for(column):
        raise BadInputError(f"Choose a {column.prompt['kind']} that the course has now.")
    moving = Submission.objects.filter(cohort=cohort, exercise_id=column.id)
    for owner in set(moving.values_list("owner", flat=True)):
        _merge_versions(owner, cohort, column.id, target)
    drafted = Draft.objects.filter(cohort=cohort, exercise_id=target).values("owner")
    Draft.objects.filter(cohort=cohort, exercise_id=column.id).exclude(owner__in=drafted).update(
        exercise_id=target
    )
    _merge_assignments(cohort, column, target)


def _merge_versions(owner: int, cohort: Cohort, old: str, target: str) -> None:
    own = Submission.objects.filter(owner=owner)
    for view in KeyView.objects.filter(owner=owner, exercise_id=old):
        own.filter(cohort=cohort, exercise_id=target, submitted_at__gt=view.seen_at).update(
            is_practice=True
        )
        KeyView.objects.get_or_create(owner_id=owner, exercise_id=target, world=view.world)
    both = own.filter(exercise_id=target) | own.filter(cohort=cohort, exercise_id=old)
    ids = list(both.order_by("submitted_at").values_list("id", flat=True))
    # The numbers go above all those in use first, as no two versions may ever share one.
    above = both.aggregate(last=Max("version"))["last"] + len(ids)
    for number, id in enumerate(ids, 1):
        own.filter(id=id).update(exercise_id=target, version=above + number)
    for id in ids:
        own.filter(id=id).update(version=F("version") - above)


def _merge_assignments(cohort: Cohort, column: Column, target: str) -> None:
    """Keep the old prompt, so that a released score that would fall waits for staff."""
    old = column.assignment
    new, _ = Assignment.objects.get_or_create(cohort=cohort, exercise_id=target)
    new.prompt, new.held_edit = column.prompt, ""
    new.due_at, new.released = new.due_at or old.due_at, new.released or old.released
    new.save()
    if old.id:
        old.extensions.exclude(student__in=new.extensions.values("student")).update(assignment=new)
        old.comments.update(assignment=new)
        old.delete()
