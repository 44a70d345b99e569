"""Where one student stands on one exercise: their score, their deadline, and what they may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from course.classroom.models import Cohort, Member
from course.exercises import scoring
from course.exercises.kinds import KINDS, Kind
from course.exercises.models import Assignment, Draft, Grade, KeyView, Submission
from course.wall.wire import Json

STALLED_AFTER = timedelta(days=3)
LAST_MINUTE = timedelta(minutes=1)
"""Work due at 23:59 is on time until the clock shows 00:00."""


@dataclass
class ExerciseStatus:
    member: Member
    assignment: Assignment
    prompt: Json
    draft: Draft | None
    versions: Sequence[Submission]
    """The student's submissions, newest first."""
    grades: dict[UUID, Grade]
    extension: datetime | None

    @property
    def kind(self) -> Kind:
        return KINDS[self.prompt["kind"]]

    @property
    def submission(self) -> Submission | None:
        return self.versions[0] if self.versions else None

    @property
    def is_blank(self) -> bool:
        return self.submission is not None and self.submission.is_blank

    @property
    def check_error(self) -> str:
        return KINDS[self.submission.kind].check_error(self.submission) if self.submission else ""

    @property
    def student_label(self) -> str:
        """What graders see in place of the student's name, if the class hides names."""
        if not self.assignment.hides_names:
            return str(self.member)
        return f"Receipt {self.submission.receipt}" if self.submission else "A student"

    # Grades

    @property
    def grade(self) -> Grade | None:
        return self.grades.get(self.versions[0].id) if self.versions else None

    @property
    def last_grade(self) -> Grade | None:
        return next((self.grades[v.id] for v in self.versions if v.id in self.grades), None)

    @property
    def is_flagged(self) -> bool:
        return self.last_grade is not None and self.last_grade.flagged

    @property
    def levels(self) -> list[int | None]:
        return scoring.levels_for(self.prompt["rubric"], self.grade.marks if self.grade else {})

    @cached_property
    def scored(self) -> Submission | None:
        """The newest version that has a score. Resubmitting does not take a grade away."""
        return next((v for v in self.versions if self.score_of(v) is not None), None)

    @cached_property
    def score(self) -> float | None:
        return self.score_of(self.scored) if self.scored else None

    @property
    def feedback(self) -> Grade | None:
        """The grade that goes with the score. A half-finished one on a later version does not."""
        return self.grades.get(self.scored.id) if self.scored else None

    @property
    def is_practice(self) -> bool:
        """Whether the newest version was written with the key in view, and does not count."""
        work = self.submission
        return work is not None and work.is_practice and work is not self.scored

    @cached_property
    def state(self) -> str:
        if self.submission:
            if self.scored is None:
                return "submitted"
            if self.scored is self.submission:
                return "graded"
            return "practice" if self.is_practice else "resubmitted"
        if self.draft is None:
            return "not started"
        return "stalled" if timezone.now() - self.draft.saved_at > STALLED_AFTER else "started"

    @property
    def awaits_grading(self) -> bool:
        return self.state in ("submitted", "resubmitted")

    # Deadlines

    @property
    def is_extended(self) -> bool:
        """An extension counts only while it is later than the class's deadline."""
        due_at = self.assignment.due_at
        return self.extension is not None and due_at is not None and self.extension > due_at

    @property
    def due_at(self) -> datetime | None:
        return self.extension if self.is_extended else self.assignment.due_at

    @property
    def is_overdue(self) -> bool:
        return _is_past(self.due_at, timezone.now())

    @property
    def is_late(self) -> bool:
        """Whether the scored version was late. A late resubmission does not make it so."""
        return self.was_late(self.scored or self.submission)

    @property
    def is_newest_late(self) -> bool:
        return self.was_late(self.submission)

    def was_late(self, work: Submission | None) -> bool:
        return work is not None and _is_past(self.due_at, work.drafted_at or work.submitted_at)

    # What the student may see

    @property
    def is_alone(self) -> bool:
        """Whether the student is in no class."""
        return self.member.id is None

    @property
    def shows_grade(self) -> bool:
        """A score that the site gives is as good as the key, so it waits for the key."""
        is_given = self.is_alone or self.assignment.released
        return is_given and (self.shows_answer or not self.kind.marks_itself)

    @property
    def shows_feedback(self) -> bool:
        has_points = self.score is not None and bool(self.prompt["points"])
        return self.shows_grade and (has_points or self.feedback is not None)

    @cached_property
    def shows_answer(self) -> bool:
        """The answer is shown after submitting, unless it could still earn anyone marks on time."""
        if self.submission is None:
            return False
        if self.is_alone:
            is_staff = self.member.user is not None and self.member.user.teaches
            return is_staff or not (
                self.kind.has_one_key and _is_key_withheld(self.assignment.exercise_id)
            )
        if self._has_more_time:
            return False
        if self.assignment.released or self.is_overdue:
            return True
        return self.due_at is None and not self.kind.marks_itself

    @property
    def has_seen_the_key(self) -> bool:
        """Whether work that is handed in now is practice."""
        return self.kind.marks_itself and (
            self.shows_answer or KeyView.objects.filter(**self._key_view).exists()
        )

    def record_key_view(self, known: Iterable[KeyView] = ()) -> None:
        """Record that the student was sent the key or the score, as either can be held again.

        A caller that has already fetched the student's views passes them, which saves a query.
        """
        if self.kind.marks_itself and self.shows_answer:
            view = self._key_view
            if not any(view.items() <= vars(earlier).items() for earlier in known):
                KeyView.objects.get_or_create(**view)

    @property
    def _has_more_time(self) -> bool:
        """Whether an extension is still running, and the class's own deadline is not later."""
        outlasts_the_class = self.is_extended or self.assignment.due_at is None
        is_running = self.extension is not None and not _is_past(self.extension, timezone.now())
        return outlasts_the_class and is_running

    @property
    def _key_view(self) -> Json:
        id, world = self.assignment.exercise_id, self.kind.world(self.assignment)
        return {"owner_id": self.member.user_id, "exercise_id": id, "world": world}

    def score_of(self, version: Submission) -> float | None:
        grade = self.grades.get(version.id)
        if grade and (marked := scoring.rubric_score(self.prompt, grade.marks)) is not None:
            return marked
        if version.is_practice and not (grade and grade.counts_practice):
            return None
        return scoring.automatic_score(self.prompt, version)


def _is_past(due_at: datetime | None, moment: datetime) -> bool:
    return due_at is not None and moment - LAST_MINUTE >= due_at


def _is_key_withheld(exercise_id: str) -> bool:
    """Whether any class is still keeping this exercise's key from any of its students."""
    moment = timezone.now() - LAST_MINUTE
    shown = Assignment.objects.filter(Q(released=True) | Q(due_at__lte=moment))
    to_all = shown.filter(exercise_id=exercise_id).exclude(extensions__due_at__gt=moment)
    return Cohort.objects.exclude(id__in=to_all.values("cohort")).exists()
