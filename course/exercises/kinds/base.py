"""What every kind of exercise provides. The defaults suit a kind that a person marks."""

from collections.abc import Iterable
from typing import Any, TypeVar
from uuid import UUID

from django import forms
from django.db.models import Model, QuerySet
from django.http import QueryDict
from django.utils.crypto import salted_hmac

from course.classroom.models import User
from course.exercises.models import Assignment, Submission
from course.lab.models import Trial
from course.markup.lesson import Exercise
from course.wall.wire import Json

M = TypeVar("M", bound=Model)

HIDDEN_SEEDS_FROM = 10**6
"""Hidden seeds are above any that a form accepts, so nobody can run their worlds."""


class AnswerForm(forms.Form):
    """Reads one kind's answers from a post. A draft may be unfinished, so nothing is required."""

    def __init__(self, exercise: Exercise, assignment: Assignment, data: QueryDict) -> None:
        super().__init__(data)
        self.exercise, self.assignment = exercise, assignment

    def answers(self) -> Json:
        return {
            name: value for name, value in self.cleaned_data.items() if value or name != "evidence"
        }


class Kind:
    """A kind of exercise. Its `fields` and `answers` templates are in exercises/kinds/NAME."""

    name: str
    form: type[AnswerForm]
    marks_itself = False
    has_one_key = False
    """Whether all classes share its key, which outsiders then cannot see while one holds it."""
    moves_into_class = True
    """Whether work done in no class moves into the class that its author joins."""
    has_one_right_answer = True
    """False where the worked answer is only an example."""
    can_be_shown_in_class = False
    takes_evidence = False
    """Whether its form lists the person's recent trials and agent's runs, to attach one."""
    offers_policies = False
    """Whether its form lists the person's saved policies, to choose one."""
    trial_label = "Evidence"
    feedback_template = "exercises/kinds/_worked.html"

    @property
    def fields_template(self) -> str:
        return f"exercises/kinds/{self.name}/fields.html"

    @property
    def answers_template(self) -> str:
        return f"exercises/kinds/{self.name}/answers.html"

    def fields(self, exercise: Exercise, assignment: Assignment, answers: Json) -> Json:
        """What the `fields` template needs beside the draft's answers."""
        return {}

    def world(self, assignment: Assignment) -> str:
        """Names the variant that this class is set. Seeing one variant's key reveals no other."""
        return ""

    def key(self, exercise: Exercise, assignment: Assignment) -> Json:
        """What a submission keeps of the answer, beyond what the lesson file says."""
        return {}

    def as_submitted(self, owner: User, answers: Json) -> Json:
        return answers

    def check(self, exercise: Exercise, submission: Submission) -> Json:
        """Run whatever code marks a new, unsaved submission, and return its `result`.

        No transaction is open, and the view is marked `@runs_code`. Raising BadInputError refuses
        the submission. A fault of ours must not: leave `share_right` nothing to score instead.
        """
        return {}

    def is_unchecked(self, prompt: Json, submission: Submission) -> bool:
        """Whether `check` must be run again before that prompt can score the submission."""
        return False

    def check_summary(self, prompt: Json, submission: Submission) -> str:
        """What its author is told of the check at once, even while the score is held."""
        return ""

    def trial_for(self, exercise: Exercise, submission: Submission) -> Trial | None:
        """The trial to attach to a new submission."""
        return evidence_among(Trial.objects.all(), submission)

    def share_right(self, prompt: Json, submission: Submission) -> float | None:
        """The share that is right under that prompt, or None if it cannot mark itself now."""
        return None

    def mistakes(self, submission: Submission) -> Iterable[str]:
        return ()

    def omissions(self, submission: Submission) -> list[str]:
        """The parts that were left empty."""
        return []

    def check_error(self, submission: Submission) -> str:
        """Why it could not be marked, if something broke."""
        return ""


def evidence_among(rows: QuerySet[M], submission: Submission) -> M | None:
    """The row that a submission's answers name as evidence, if it is its author's."""
    try:
        id = UUID(submission.answers.get("evidence", ""))
    except ValueError:
        return None
    return rows.filter(owner=submission.owner, pk=id).first()


def is_blank(answers: Json) -> bool:
    written = (value for name, value in answers.items() if name != "evidence")
    return not any(
        (value if isinstance(value, str) else "".join(value)).strip() for value in written
    )


def as_lines(answers: Json) -> list[str]:
    """Any answers as plain text, to show or to compare."""
    lines = []
    for name, value in answers.items():
        items: Any = [f"{v}: {k}" for k, v in value.items()] if isinstance(value, dict) else value
        texts = items if isinstance(items, list) else items.splitlines()
        lines += [f"{name}: {text}" for text in texts]
    return lines


def hidden_seed(*subject: object) -> int:
    digest = salted_hmac("hidden-seed", repr(subject), algorithm="sha256").digest()
    return HIDDEN_SEEDS_FROM + int.from_bytes(digest[:3])
