"""What happens to a person's earlier work when they join a class."""

from typing import Any

from course.classroom.models import Cohort, User
from course.exercises.kinds import KINDS
from course.exercises.models import Draft, Submission
from course.exercises.prompts import current_prompts


def move_earlier_work(user: User, cohort: Cohort, **_: Any) -> None:
    """Work done in no class moves into the class. Its practice versions stay practice."""
    staying = [name for name, kind in KINDS.items() if not kind.moves_into_class]
    Submission.objects.filter(owner=user, cohort=None).exclude(kind__in=staying).update(
        cohort=cohort
    )
    taken = [
        *(id for id, prompt in current_prompts().items() if prompt["kind"] in staying),
        *Draft.objects.filter(owner=user, cohort=cohort).values_list("exercise_id", flat=True),
    ]
    Draft.objects.filter(owner=user, cohort=None).exclude(exercise_id__in=taken).update(
        cohort=cohort
    )
