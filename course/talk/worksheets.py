"""Students' worksheets on the screen: only with consent, and without names."""

from collections.abc import Callable
from functools import lru_cache
from uuid import UUID

from django.db.models import Q, QuerySet

from course.classroom.anonymity import anonymiser
from course.classroom.models import User
from course.exercises.kinds import KINDS
from course.exercises.kinds.worksheet import Answers
from course.exercises.models import Submission
from course.markup.lesson import Exercise, Lesson
from course.talk.models import Consent, Talk
from course.talk.text_pages import Column, Item, Page, paginate

MOST_OFFERED = 30


def set_consent(submission: Submission, allow: bool) -> None:
    """Consent covers one version, so giving it withdraws it from the others."""
    versions = Submission.objects.filter(owner=submission.owner, exercise_id=submission.exercise_id)
    withdrawn = versions.exclude(id=submission.id) if allow else versions
    Consent.objects.filter(submission__in=withdrawn).delete()
    if allow:
        Consent.objects.get_or_create(submission=submission)


def has_an_audience(submission: Submission) -> bool:
    """Whether any presenter could show it. If none could, its author is not asked."""
    attended = Talk.under_way().filter(attendances__user=submission.owner_id)
    return submission.cohort_id is not None or attended.exists()


def offered(talk: Talk, lesson: Lesson) -> list[tuple[Submission, str]]:
    """The newest worksheets that may be shown, each with its task in words."""
    newest = _allowed(talk, lesson).select_related("trial").order_by("-submitted_at")[:MOST_OFFERED]
    anonymise = anonymiser(talk.cohort, User.objects.filter(attendance__talk=talk))
    return [(found, anonymise(found.answers.get("task", ""))) for found in newest]


def pages(talk: Talk, lesson: Lesson) -> list[Page]:
    """The worksheet that the talk has up. Consent is checked at every call."""
    return _pages(talk, id) if (id := allowed_subject(talk, lesson)) else []


def allowed_subject(talk: Talk, lesson: Lesson) -> UUID | None:
    """The id of the submission that the overlay is of, if it may be shown."""
    try:
        id = UUID(talk.subject)
    except ValueError:
        return None
    return id if _allowed(talk, lesson).filter(id=id).exists() else None


def anonymiser_for(talk: Talk, submission: Submission) -> Callable[[str], str]:
    people = User.objects.filter(attendance__talk=talk)
    return anonymiser(talk.cohort, [submission.owner, *people])


def _allowed(talk: Talk, lesson: Lesson) -> QuerySet[Submission]:
    """Work of the talk's class, and of those in the room who have no class, such as guests."""
    ids = [e.id for e in lesson.all(Exercise) if KINDS[e.kind].can_be_shown_in_class]
    belongs = Q(cohort=None, owner__in=talk.attendances.values("user"))
    if talk.cohort_id:
        belongs |= Q(cohort=talk.cohort_id)
    return Submission.objects.filter(belongs, exercise_id__in=ids, consent__isnull=False)


@lru_cache(maxsize=4)  # A whole hall asks for each page, and a submission never changes.
def _pages(talk: Talk, submission_id: UUID) -> list[Page]:
    submission = Submission.objects.get(id=submission_id)
    answers = Answers.from_json(submission.answers)
    anonymise = anonymiser_for(talk, submission)

    def column(label: str, texts: list[str], style: str = "", marked: str = "") -> Column:
        return Column(label, [Item(anonymise(text), text == marked) for text in texts], style)

    return paginate(
        [
            [column("The task", [answers.task])],
            [
                column("Intrinsic", answers.intrinsic, "listed", marked=answers.heaviest),
                column("Extraneous", answers.extraneous, "listed"),
            ],
            [column("The tool", [answers.tool])],
            [column("Its call", [answers.call], "code")],
            [column("What remains", [answers.remainder])],
        ]
    )
