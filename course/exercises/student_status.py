"""Loading students' statuses. A class takes a fixed number of queries, and reads no prose."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from django.db.models import Case, Prefetch, Q, QuerySet, TextField, When
from django.db.models.functions import Cast

from course.classroom.models import Cohort, Member, User
from course.exercises.kinds import KINDS, SELF_MARKING
from course.exercises.models import Assignment, Draft, Extension, Fate, Grade, Submission
from course.exercises.prompts import current_prompts, fingerprint
from course.exercises.status import ExerciseStatus
from course.lab.listing import brief_runs
from course.wall.wire import Json

Key = tuple[str, int | None]
"""An exercise's id and a student's."""


@dataclass(frozen=True)
class ScoreChange:
    member: Member
    before: float | None
    after: float | None

    @property
    def falls(self) -> bool:
        return self.before is not None and (self.after is None or self.after < self.before)


@dataclass(frozen=True)
class Column:
    """One exercise in one class."""

    assignment: Assignment
    prompt: Json
    """The version of the exercise that scores are worked out under."""
    statuses: list[ExerciseStatus]

    @property
    def id(self) -> str:
        return self.assignment.exercise_id

    @property
    def is_removed(self) -> bool:
        """Whether the course no longer has the exercise."""
        return self.id not in current_prompts()

    @property
    def is_dropped(self) -> bool:
        return self.is_removed and self.assignment.fate == Fate.DROPPED

    @property
    def edit(self) -> Json | None:
        """The lesson's present prompt, if scores do not yet follow it."""
        current = current_prompts().get(self.id)
        return None if current == self.prompt else current

    @property
    def needs_a_decision(self) -> bool:
        return self.edit is not None or (self.is_removed and not self.assignment.fate)

    @property
    def unchecked(self) -> list[Submission]:
        """The submissions on which the lesson's present hidden tests have not been run."""
        if self.is_removed:
            return []
        prompt = current_prompts()[self.id]
        versions = (version for status in self.statuses for version in status.versions)
        return [
            version for version in versions if KINDS[version.kind].is_unchecked(prompt, version)
        ]

    def changes_under(self, prompt: Json) -> list[ScoreChange]:
        pairs = ((s, replace(s, prompt=prompt)) for s in self.statuses)
        return [ScoreChange(a.member, a.score, b.score) for a, b in pairs if a.score != b.score]


@dataclass(frozen=True)
class ClassWork:
    """The stored rows that statuses are worked out from."""

    assignments: Sequence[Assignment]
    extensions: Iterable[Extension]
    drafts: Iterable[Draft]
    submissions: Iterable[Submission]
    """Newest version first."""
    grades: Iterable[Grade]
    """Oldest first."""


def columns(
    cohort: Cohort | None,
    members: Sequence[Member],
    exercise_id: str | None = None,
    work: ClassWork | None = None,
) -> dict[str, Column]:
    """The columns by exercise id: in course order, then any removed exercise with submissions.

    The rows are fetched here, unless the caller has them already and passes them as `work`.
    """
    found = _columns(cohort, members, exercise_id, work or _fetch(cohort, members, exercise_id))
    for id, column in found.items():
        if cohort and _adopt_edit(cohort, column):
            found[id] = _load_column(cohort, members, id)
    return found


def class_columns(cohort: Cohort, exercise_id: str | None = None) -> dict[str, Column]:
    return columns(cohort, list(cohort.students), exercise_id)


def own_statuses(
    user: User, cohort: Cohort | None, exercise_id: str | None = None, work: ClassWork | None = None
) -> dict[str, ExerciseStatus]:
    """One person's statuses by exercise id. Someone in no class is given an unsaved Member."""
    place = next((p for p in user.places if cohort and p.cohort_id == cohort.id), None)
    found = columns(cohort, [place or Member(user=user)], exercise_id, work)
    return {id: column.statuses[0] for id, column in found.items()}


def _adopt_edit(cohort: Cohort, column: Column) -> bool:
    """Adopt an edit to the exercise, unless it must wait for staff. True if it was adopted."""
    assignment, edit = column.assignment, column.edit

    def update(**fields: object) -> None:
        Assignment.objects.filter(id=assignment.id).update(**fields)

    if assignment.id and assignment.prompt is None and any(s.versions for s in column.statuses):
        update(prompt=column.prompt)
    if edit is None:
        return False
    has_new_tests = edit["key"].get("tests") != column.prompt["key"].get("tests")
    if assignment.released or has_new_tests:
        if assignment.held_edit == fingerprint(edit):
            return False
        if _must_wait(_load_column(cohort, list(cohort.students), column.id), edit):
            update(held_edit=fingerprint(edit))
            return False
    update(prompt=edit, held_edit="")
    return True


def _must_wait(column: Column, edit: Json) -> bool:
    """Whether the edit's scores are not known yet, or would upset ones that were released."""
    is_reweighted = edit["points"] != column.prompt["points"]
    upsets = any(change.falls or is_reweighted for change in column.changes_under(edit))
    return bool(column.unchecked) or (column.assignment.released and upsets)


def _load_column(cohort: Cohort, members: Sequence[Member], exercise_id: str) -> Column:
    return _columns(cohort, members, exercise_id, _fetch(cohort, members, exercise_id))[exercise_id]


def _columns(
    cohort: Cohort | None, members: Sequence[Member], exercise_id: str | None, work: ClassWork
) -> dict[str, Column]:
    assignments = {assignment.exercise_id: assignment for assignment in work.assignments}
    exercise_ids = {assignment.id: assignment.exercise_id for assignment in work.assignments}
    extensions: dict[Key, datetime] = {
        (exercise_ids[e.assignment_id], e.student_id): e.due_at for e in work.extensions
    }
    drafts: dict[Key, Draft] = {(draft.exercise_id, draft.owner_id): draft for draft in work.drafts}
    grades = {grade.submission_id: grade for grade in work.grades}
    versions: defaultdict[Key, list[Submission]] = defaultdict(list)
    for submission in work.submissions:
        versions[submission.exercise_id, submission.owner_id].append(submission)

    prompts = {id: p for id, p in current_prompts().items() if exercise_id in (None, id)}
    for (id, _), (newest, *_) in versions.items():
        if exercise_id in (None, id):
            prompts.setdefault(id, newest.prompt)

    def column(id: str) -> Column:
        assignment = assignments.get(id) or Assignment(
            exercise_id=id, cohort_id=cohort.id if cohort else None
        )
        prompt = assignment.prompt or prompts[id]
        statuses = [
            ExerciseStatus(
                member,
                assignment,
                prompt,
                drafts.get(key := (id, member.user_id)),
                versions.get(key, ()),
                grades,
                extensions.get(key),
            )
            for member in members
        ]
        return Column(assignment, prompt, statuses)

    return {id: column(id) for id in prompts}


def _fetch(cohort: Cohort | None, members: Sequence[Member], exercise_id: str | None) -> ClassWork:
    only = Q(cohort=cohort) & (Q(exercise_id=exercise_id) if exercise_id else Q())
    theirs = only & Q(owner__in=[member.user_id for member in members if member.user_id])
    assignments = list(Assignment.objects.filter(only))
    drafts, submissions = Draft.objects.filter(theirs), Submission.objects.filter(theirs)
    versions = list(_without_prose(submissions))
    return ClassWork(
        assignments,
        Extension.objects.filter(assignment__in=[assignment.id for assignment in assignments]),
        drafts if len(members) == 1 else drafts.defer("answers", "rivals"),
        versions,
        Grade.objects.filter(submission__in=submissions, is_own=cohort is None) if versions else (),
    )


def _without_prose(submissions: QuerySet[Submission]) -> Iterator[Submission]:
    """Each distinct prompt is parsed once, and only answers that mark themselves are read."""
    unparsed = submissions.defer("prompt", "answers").annotate(
        prompt_text=Cast("prompt", TextField()),
        answers_text=Case(When(kind__in=SELF_MARKING, then=Cast("answers", TextField()))),
    )
    parsed = cache(json.loads)
    for found in unparsed.prefetch_related(Prefetch("trial__runs", brief_runs())).iterator(2000):
        found.prompt = parsed(vars(found).pop("prompt_text"))
        if answers := vars(found).pop("answers_text"):
            found.answers = parsed(answers)
        yield found
