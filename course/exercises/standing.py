"""Where each student stands on each exercise. A whole class takes a fixed number of queries."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, cached_property
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from course.classroom.models import Cohort, Member, User
from course.exercises import kinds, scoring
from course.exercises.models import Assignment, Draft, Extension, Grade, Submission
from course.lab.models import Run
from course.wall.wire import Json

STALLED_AFTER = timedelta(days=3)
LAST_MINUTE = timedelta(minutes=1)
"""Work due at 23:59 is on time until the clock shows 00:00."""

Key = tuple[str, int | None]
"""An exercise's id and a student's."""


@dataclass
class Standing:
    member: Member
    assignment: Assignment
    prompt: Json
    draft: Draft | None
    versions: Sequence[Submission]
    """Newest first."""
    grades: dict[UUID, Grade]
    extension: datetime | None

    @property
    def submission(self) -> Submission | None:
        return self.versions[0] if self.versions else None

    @property
    def grade(self) -> Grade | None:
        return self.grades.get(self.versions[0].id) if self.versions else None

    @property
    def last_graded(self) -> Submission | None:
        return next((version for version in self.versions if version.id in self.grades), None)

    @property
    def last_grade(self) -> Grade | None:
        return self.grades[self.last_graded.id] if self.last_graded else None

    @property
    def due_at(self) -> datetime | None:
        return self.extension or self.assignment.due_at

    @property
    def is_overdue(self) -> bool:
        return self.is_after_deadline(timezone.now())

    @property
    def is_late(self) -> bool:
        work = self.submission
        return work is not None and self.is_after_deadline(work.drafted_at or work.submitted_at)

    def is_after_deadline(self, moment: datetime) -> bool:
        return self.due_at is not None and moment >= self.due_at + LAST_MINUTE

    @property
    def is_blank(self) -> bool:
        return self.submission is not None and kinds.is_blank(self.submission.answers)

    @property
    def levels(self) -> list[int | None]:
        return scoring.levels_for(self.prompt["rubric"], self.grade.marks if self.grade else {})

    @cached_property
    def score(self) -> float | None:
        """Of the newest version that has one: resubmitting does not take a grade away."""
        return next((s for s in map(self._score_of, self.versions) if s is not None), None)

    @cached_property
    def status(self) -> str:
        if self.submission:
            if self._score_of(self.submission) is not None:
                return "graded"
            return "submitted" if self.score is None else "resubmitted"
        if self.draft is None:
            return "not started"
        return "stalled" if timezone.now() - self.draft.saved_at > STALLED_AFTER else "started"

    @property
    def awaits_grading(self) -> bool:
        return self.status in ("submitted", "resubmitted")

    @property
    def is_alone(self) -> bool:
        return self.member.id is None

    @property
    def shows_grade(self) -> bool:
        return self.is_alone or self.assignment.released

    @property
    def shows_answer(self) -> bool:
        """Only after submitting, and in a class not while it could still earn marks on time."""
        if self.submission is None or (self.extension and not self.is_overdue):
            return False
        if self.shows_grade or self.is_overdue:
            return True
        return self.due_at is None and self.prompt["kind"] not in kinds.SELF_MARKING

    def _score_of(self, version: Submission) -> float | None:
        grade = self.grades.get(version.id)
        marked = scoring.rubric_score(self.prompt, grade.marks) if grade else None
        return scoring.automatic_score(self.prompt, version) if marked is None else marked


def standings(
    cohort: Cohort | None, members: Sequence[Member], exercise_id: str | None = None
) -> dict[str, list[Standing]]:
    """By exercise, in course order, then any that have left the course but have submissions."""
    only = Q(exercise_id=exercise_id) if exercise_id else Q()
    theirs = only & Q(owner__in=[member.user_id for member in members if member.user_id])
    submissions = Submission.objects.filter(theirs, cohort=cohort)
    versions = _versions(submissions)
    grades = _latest_grades(submissions, is_own=cohort is None) if versions else {}
    drafts = _drafts(Draft.objects.filter(theirs), with_words=len(members) == 1)
    assignments = {a.exercise_id: a for a in Assignment.objects.filter(only, cohort=cohort)}
    extensions = _extensions(assignments.values())

    prompts = {id: p for id, p in kinds.current_prompts().items() if exercise_id in (None, id)}
    for (id, _), (newest, *_) in versions.items():
        prompts.setdefault(id, newest.prompt)

    def column(id: str) -> list[Standing]:
        assignment = assignments.get(id) or Assignment(exercise_id=id)
        return [
            Standing(
                member,
                assignment,
                prompts[id],
                drafts.get(key := (id, member.user_id)),
                versions.get(key, ()),
                grades,
                extensions.get(key),
            )
            for member in members
        ]

    return {id: column(id) for id in prompts}


def _versions(submissions: QuerySet[Submission]) -> dict[Key, list[Submission]]:
    """A class answers the same few prompts, so each is parsed once."""
    brief_runs = Prefetch("trial__runs", Run.objects.defer("progress", "reply", "setup_json"))
    unparsed = submissions.defer("prompt").annotate(prompt_text=Cast("prompt", TextField()))
    parsed = cache(json.loads)
    versions: defaultdict[Key, list[Submission]] = defaultdict(list)
    for found in unparsed.prefetch_related(brief_runs).iterator(2000):
        found.prompt = parsed(vars(found).pop("prompt_text"))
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


def own_standings(
    user: User, cohort: Cohort | None, exercise_id: str | None = None
) -> dict[str, Standing]:
    """Someone learning alone has a place in no class."""
    place = next((p for p in user.places if cohort and p.cohort_id == cohort.id), None)
    found = standings(cohort, [place or Member(user=user)], exercise_id)
    return {id: own for id, (own,) in found.items()}
