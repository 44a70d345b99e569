"""What a lesson's exercise shows one person."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Self

from django.http import HttpRequest
from django.template.loader import render_to_string

from course.classroom.models import Cohort, User
from course.endpoint.models import AgentRun
from course.exercises import held_edits
from course.exercises.kinds import KINDS, Kind
from course.exercises.models import Assignment, Draft, KeyView, Submission
from course.exercises.reader_work import class_work, recent_trials
from course.exercises.status import ExerciseStatus
from course.exercises.student_status import own_statuses
from course.exercises.work import assignment_of
from course.lab.models import SavedPolicy, Trial
from course.markup.lesson import Criterion, Exercise, Lesson
from course.site.batch import Rows
from course.site.fragments import Fragment, slot
from course.wall.wire import Json

TEMPLATE = "exercises/_sheet.html"
WAS_SIGNED_OUT = "You were signed out. Your answers are here again, so press Submit."


def new_writer() -> str:
    """A name for one copy of a form in one tab, by which a draft knows who saved it last."""
    return secrets.token_hex(8)


@dataclass
class Sheet:
    """An exercise's form, with the draft, receipt and feedback of the person who fills it in."""

    exercise: Exercise
    assignment: Assignment
    status: ExerciseStatus | None = None
    """None on a blank sheet."""
    author: str = ""
    """The user's id. It is empty for a visitor, whose form is disabled."""
    cohort_slug: str = ""
    writer: str = field(default_factory=new_writer)
    trials: Sequence[Trial] = ()
    agent_runs: Sequence[AgentRun] = ()
    policies: Sequence[str] = ()
    refusal: str = ""
    """Why the last press of Submit handed nothing in."""

    @classmethod
    def of(
        cls, exercise: Exercise, user: User, cohort: Cohort | None, rows: Rows | None = None
    ) -> Self:
        """Without the `rows` of a lesson's batch, it has no trials or policies to offer."""
        work = class_work(rows, cohort) if rows else None
        status = own_statuses(user, cohort, exercise.id, work).get(exercise.id)
        # There is no status if the exercise has just been removed from its lesson's file.
        assignment = status.assignment if status else assignment_of(cohort, exercise.id)
        sheet = cls(exercise, assignment, status, str(user.id), cohort.slug if cohort else "")
        if rows and sheet.kind.takes_evidence:
            sheet.trials = recent_trials(rows, cohort)
            sheet.agent_runs = sorted(rows[AgentRun], key=attrgetter("called_at"), reverse=True)
        if rows and sheet.kind.offers_policies:
            sheet.policies = sorted(saved.name for saved in rows[SavedPolicy])
        return sheet

    @property
    def kind(self) -> Kind:
        return KINDS[self.exercise.kind]

    @property
    def submission(self) -> Submission | None:
        return self.status.submission if self.status else None

    @cached_property
    def draft(self) -> Draft:
        return (self.status and self.status.draft) or Draft()

    @cached_property
    def fields(self) -> Json:
        return self.kind.fields(self.exercise, self.assignment, self.draft.answers)

    @property
    def evidence(self) -> Trial | AgentRun | None:
        chosen = self.draft.answers.get("evidence")
        offered: list[Trial | AgentRun] = [*self.trials, *self.agent_runs]
        return next((each for each in offered if str(each.id) == chosen), None)

    @property
    def rubric(self) -> str:
        return _rubric(self.exercise.rubric)

    @property
    def is_untouched(self) -> bool:
        """Whether it shows nothing of the person's own, and so looks like every blank sheet."""
        has_work = self.status and (self.status.draft or self.status.versions)
        return not (has_work or self.trials or self.agent_runs or self.policies or self.refusal)

    @property
    def submit_label(self) -> str:
        if self.status and self.status.shows_answer and self.kind.marks_itself:
            return "Submit as practice"
        return "Submit again" if self.submission else "Submit"

    @property
    def can_be_self_marked(self) -> bool:
        status = self.status
        return bool(
            status and status.is_alone and status.awaits_grading and not self.kind.marks_itself
        )

    @cached_property
    def left_empty(self) -> list[str]:
        return KINDS[self.submission.kind].omissions(self.submission) if self.submission else []

    @cached_property
    def has_changes(self) -> bool:
        return has_unsubmitted_changes(self.draft, self.submission)


def has_unsubmitted_changes(draft: Draft, submission: Submission | None) -> bool:
    """Whether a draft has changed since it was handed in. A submission may hold more than it."""
    if submission is None:
        return False
    names = {*draft.answers, "evidence"}
    return any(draft.answers.get(name) != submission.answers.get(name) for name in names)


def render_sheet(
    request: HttpRequest, user: User, lesson: Lesson, exercise: Exercise, rows: Rows, refusal: str
) -> str:
    sheet = Sheet.of(exercise, user, user.cohort, rows)
    sheet.refusal, status = refusal, sheet.status
    if status:
        status.record_key_view(rows[KeyView])
    deadline = ""
    if status and (cohort := user.cohort):
        deadline = _deadline(cohort.name, cohort.time_zone, status.due_at, status.is_extended)
    if not sheet.is_untouched:
        return deadline + render_to_string(TEMPLATE, {"sheet": sheet}, request)
    world = sheet.assignment.cohort_id, sheet.assignment.keeps_first_world
    return deadline + _blank_sheet(lesson, exercise.id, *world).fill(
        request, author=sheet.author, cohort=sheet.cohort_slug, writer=sheet.writer
    )


def render_visitor_sheet(lesson: Lesson, exercise: Exercise) -> str:
    sheet = Sheet(exercise, Assignment(exercise_id=exercise.id), writer="")
    return render_to_string(TEMPLATE, {"lesson": lesson, "sheet": sheet})


@lru_cache(maxsize=256)
def _deadline(class_name: str, zone: str, due_at: datetime | None, is_extended: bool) -> str:
    context = {"class_name": class_name, "zone": zone, "due_at": due_at, "is_extended": is_extended}
    return render_to_string("exercises/_deadline.html", context)


@lru_cache(maxsize=256)
def _rubric(rubric: tuple[Criterion, ...]) -> str:
    return render_to_string("exercises/_rubric.html", {"rubric": rubric})


@lru_cache(maxsize=256)
def _blank_sheet(
    lesson: Lesson, exercise_id: str, cohort_id: int | None, keeps_first_world: bool
) -> Fragment:
    """One is rendered for each class, because each class sorts a wall of its own."""
    (exercise,) = (each for each in lesson.all(Exercise) if each.id == exercise_id)
    assignment = Assignment(
        exercise_id=exercise_id, cohort_id=cohort_id, keeps_first_world=keeps_first_world
    )
    sheet = Sheet(exercise, assignment, None, slot("author"), slot("cohort"), slot("writer"))
    return Fragment(TEMPLATE, {"sheet": sheet})


def take_refusal(request: HttpRequest, user: User, exercise: Exercise) -> str:
    """Say once why the last Submit handed nothing in, and restore answers sent while signed out."""
    refusal: str = request.session.pop(_refusal_key(exercise), "")
    return WAS_SIGNED_OUT if held_edits.restore_held(request, user, exercise.id) else refusal


def refuse(request: HttpRequest, exercise: Exercise, reason: str) -> None:
    """Have the exercise's next sheet say, beside its button, why nothing was handed in."""
    request.session[_refusal_key(exercise)] = reason


def _refusal_key(exercise: Exercise) -> str:
    return f"refusal.{exercise.id}"
