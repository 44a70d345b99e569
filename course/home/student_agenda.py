"""What a student should do next, and what is due."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone

from course.classroom.models import User
from course.exercises.status import ExerciseStatus
from course.exercises.student_status import own_statuses
from course.markup.lesson import Exercise, Lesson
from course.reading.models import SectionRead
from course.reading.progress import Progress

URGENT_WITHIN = timedelta(days=2)
"""Work that is due this soon comes before any reading."""


@dataclass(frozen=True)
class Deadline:
    lesson: Lesson
    status: ExerciseStatus
    due_at: datetime

    @property
    def url(self) -> str:
        return _lesson_url(self.lesson, self.status.assignment.exercise_id)

    @property
    def state(self) -> str:
        status = self.status
        if status.shows_grade and status.score is not None and status.prompt["points"]:
            return f"{round(status.score, 2):g} of {status.prompt['points']:g}"
        if status.submission:
            return "submitted"
        if status.is_overdue:
            return "overdue"
        return "in draft" if status.draft else "not started"


@dataclass(frozen=True)
class NextStep:
    title: str
    detail: str
    action: str
    url: str
    due_at: datetime | None = None


@dataclass(frozen=True)
class Agenda:
    next_step: NextStep | None
    """None once every open lesson is read, and every exercise is handed in or overdue."""
    due: list[Deadline]
    handed_in: list[Deadline]
    is_newcomer: bool


def agenda_of(user: User, progress: Sequence[Progress]) -> Agenda:
    statuses = own_statuses(user, user.cohort)
    deadlines = sorted(_deadlines(progress, statuses), key=lambda deadline: deadline.due_at)
    for deadline in deadlines:
        if deadline.status.shows_grade:
            deadline.status.record_key_view()
    due = [deadline for deadline in deadlines if not deadline.status.submission]
    return Agenda(
        next_step=_urgent_step(due) or _lesson_step(_from_last_read(user, progress), statuses),
        due=due,
        handed_in=[deadline for deadline in reversed(deadlines) if deadline.status.submission],
        is_newcomer=not any(item.done for item in progress),
    )


def _deadlines(
    progress: Iterable[Progress], statuses: Mapping[str, ExerciseStatus]
) -> Iterator[Deadline]:
    for item in progress:
        for status in _statuses_in(item.lesson, statuses):
            if status.due_at:
                yield Deadline(item.lesson, status, status.due_at)


def _urgent_step(due: Iterable[Deadline]) -> NextStep | None:
    """Overdue work is left to the list of deadlines, so that it cannot stay first all term."""
    for deadline in due:
        if not deadline.status.is_overdue and deadline.due_at < timezone.now() + URGENT_WITHIN:
            return _exercise_step(deadline.lesson, deadline.status)
    return None


def _from_last_read(user: User, progress: Sequence[Progress]) -> list[Progress]:
    """The lessons in course order, starting with the one read last and wrapping round."""
    last = SectionRead.objects.filter(reader=user).order_by("read_at", "id").last()
    slugs = [item.lesson.slug for item in progress]
    start = slugs.index(last.lesson_slug) if last and last.lesson_slug in slugs else 0
    return [*progress[start:], *progress[:start]]


def _lesson_step(
    progress: Iterable[Progress], statuses: Mapping[str, ExerciseStatus]
) -> NextStep | None:
    """The first unfinished reading or exercise. Labs are skipped, since they may need a model."""
    for item in progress:
        lesson, reading = item.lesson, item.milestones[0]
        if item.resume_at:
            title = next(s.title for s in lesson.sections if s.id == item.resume_at)
            detail = f"{reading.label}. Next is “{title or 'the opening'}”."
            url = _lesson_url(lesson, item.resume_at)
            return NextStep(lesson.title, detail, "Continue reading", url)
        if not reading.done:
            return NextStep(lesson.title, lesson.summary, "Start reading", _lesson_url(lesson))
        for status in _statuses_in(lesson, statuses):
            if not status.submission and not status.is_overdue:
                return _exercise_step(lesson, status)
    return None


def _exercise_step(lesson: Lesson, status: ExerciseStatus) -> NextStep:
    return NextStep(
        title=status.prompt["title"],
        detail=f"An exercise in “{lesson.title}”.",
        action="Finish your draft" if status.draft else "Start the exercise",
        url=_lesson_url(lesson, status.assignment.exercise_id),
        due_at=status.due_at,
    )


def _statuses_in(lesson: Lesson, statuses: Mapping[str, ExerciseStatus]) -> list[ExerciseStatus]:
    return [statuses[exercise.id] for exercise in lesson.all(Exercise) if exercise.id in statuses]


def _lesson_url(lesson: Lesson, anchor: str = "") -> str:
    return reverse("lesson", args=[lesson.slug], fragment=anchor or None)
