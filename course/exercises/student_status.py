"""Loading where students stand. A whole class takes a fixed number of queries, and no prose."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from uuid import UUID

from django.db.models import Case, Prefetch, Q, QuerySet, TextField, When
from django.db.models.functions import Cast

from course.classroom.models import Cohort, Member, User
from course.exercises.kinds import SELF_MARKING
from course.exercises.models import Assignment, Draft, Extension, Fate, Grade, Submission
from course.exercises.prompts import current_prompts, fingerprint
from course.exercises.status import ExerciseStatus
from course.lab.models import Run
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
    """The one that scores are worked out under."""
    statuses: list[ExerciseStatus]

    @property
    def id(self) -> str:
        return self.assignment.exercise_id

    @property
    def is_stranded(self) -> bool:
        """Whether the course no longer has the exercise."""
        return self.id not in current_prompts()

    @property
    def is_dropped(self) -> bool:
        return self.is_stranded and self.assignment.fate == Fate.DROPPED

    @property
    def edit(self) -> Json | None:
        """The lesson's present prompt, if scores do not yet follow it."""
        current = current_prompts().get(self.id)
        return None if current == self.prompt else current

    @property
    def needs_a_decision(self) -> bool:
        return self.edit is not None or (self.is_stranded and not self.assignment.fate)

    def changes_under(self, prompt: Json) -> list[ScoreChange]:
        pairs = ((s, replace(s, prompt=prompt)) for s in self.statuses)
        return [ScoreChange(a.member, a.score, b.score) for a, b in pairs if a.score != b.score]


def columns(
    cohort: Cohort | None, members: Sequence[Member], exercise_id: str | None = None
) -> dict[str, Column]:
    """By exercise, in course order, then any that have left the course but have submissions."""
    found = _load(cohort, members, exercise_id)
    for id, column in found.items():
        if cohort and _follow_the_lesson(cohort, column):
            found[id] = _load(cohort, members, id)[id]
    return found


def class_columns(cohort: Cohort, exercise_id: str | None = None) -> dict[str, Column]:
    return columns(cohort, list(cohort.students), exercise_id)


def own_statuses(
    user: User, cohort: Cohort | None, exercise_id: str | None = None
) -> dict[str, ExerciseStatus]:
    """Someone learning alone has a place in no class."""
    place = next((p for p in user.places if cohort and p.cohort_id == cohort.id), None)
    found = columns(cohort, [place or Member(user=user)], exercise_id)
    return {id: column.statuses[0] for id, column in found.items()}


def _follow_the_lesson(cohort: Cohort, column: Column) -> bool:
    """Take up an edit to the exercise, unless it must wait for staff. True if scores changed."""
    assignment, edit = column.assignment, column.edit
    row = Assignment.objects.filter(id=assignment.id)
    if assignment.id and assignment.prompt is None and any(s.versions for s in column.statuses):
        row.update(prompt=column.prompt)
    if edit is None or (assignment.released and assignment.held_edit == fingerprint(edit)):
        return False
    if assignment.released:
        changes = _load(cohort, list(cohort.students), column.id)[column.id].changes_under(edit)
        is_reweighted = edit["points"] != column.prompt["points"]
        if any(change.falls or is_reweighted for change in changes):
            row.update(held_edit=fingerprint(edit))
            return False
    row.update(prompt=edit, held_edit="")
    return True


def _load(
    cohort: Cohort | None, members: Sequence[Member], exercise_id: str | None
) -> dict[str, Column]:
    only = Q(cohort=cohort) & (Q(exercise_id=exercise_id) if exercise_id else Q())
    theirs = only & Q(owner__in=[member.user_id for member in members if member.user_id])
    submissions = Submission.objects.filter(theirs)
    versions = _versions(submissions)
    grades = _latest_grades(submissions, is_own=cohort is None) if versions else {}
    drafts = _drafts(Draft.objects.filter(theirs), with_words=len(members) == 1)
    assignments = {a.exercise_id: a for a in Assignment.objects.filter(only)}
    extensions = _extensions(assignments.values())

    prompts = {id: p for id, p in current_prompts().items() if exercise_id in (None, id)}
    for (id, _), (newest, *_) in versions.items():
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


def _versions(submissions: QuerySet[Submission]) -> dict[Key, list[Submission]]:
    """Each distinct prompt is parsed once, and only answers that mark themselves are read."""
    brief_runs = Prefetch("trial__runs", Run.objects.defer("progress", "reply", "setup_json"))
    unparsed = submissions.defer("prompt", "answers").annotate(
        prompt_text=Cast("prompt", TextField()),
        answers_text=Case(When(kind__in=SELF_MARKING, then=Cast("answers", TextField()))),
    )
    parsed = cache(json.loads)
    versions: defaultdict[Key, list[Submission]] = defaultdict(list)
    for found in unparsed.prefetch_related(brief_runs).iterator(2000):
        found.prompt = parsed(vars(found).pop("prompt_text"))
        if answers := vars(found).pop("answers_text"):
            found.answers = parsed(answers)
        versions[found.exercise_id, found.owner_id].append(found)
    return versions


def _latest_grades(submissions: QuerySet[Submission], is_own: bool) -> dict[UUID, Grade]:
    made = Grade.objects.filter(submission__in=submissions, is_own=is_own)
    return {grade.submission_id: grade for grade in made}


def _drafts(drafts: QuerySet[Draft], with_words: bool) -> dict[Key, Draft]:
    wanted = drafts if with_words else drafts.defer("answers", "rivals")
    return {(draft.exercise_id, draft.owner_id): draft for draft in wanted}


def _extensions(assignments: Iterable[Assignment]) -> dict[Key, datetime]:
    ids = {assignment.id: assignment.exercise_id for assignment in assignments}
    granted = Extension.objects.filter(assignment__in=ids)
    return {(ids[each.assignment_id], each.student_id): each.due_at for each in granted}
