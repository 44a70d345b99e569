"""The room's own words on the screen: worksheets and questions."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from course.classroom.anonymity import anonymiser
from course.classroom.models import User
from course.exercises.kinds import KINDS
from course.exercises.kinds.worksheet import Answers
from course.exercises.models import Submission
from course.lib.errors import BadInputError
from course.live.topics import publish
from course.markup.lesson import Exercise, Lesson
from course.talk import rate_limit
from course.talk.models import Talk

LONGEST_QUESTION = 300
MOST_QUESTIONS = 500
MOST_OFFERED = 30


@dataclass(frozen=True)
class Exhibit:
    id: UUID
    answers: Answers


def worksheets(talk: Talk, lesson: Lesson, only: str = "") -> list[Exhibit]:
    """Consent is checked at every showing, so withdrawing it works at once."""
    ids = [e.id for e in lesson.all(Exercise) if KINDS[e.kind].can_be_shown_in_class]
    allowed: QuerySet[Submission] = Submission.objects.filter(
        cohort=talk.cohort, exercise_id__in=ids, consent__isnull=False
    ).select_related("owner")
    if only:
        try:
            allowed = allowed.filter(id=UUID(only))
        except ValueError:
            return []
    found = list(allowed.order_by("-submitted_at")[:MOST_OFFERED])
    if not found:
        return []
    anonymise = anonymiser(talk.cohort, (submission.owner for submission in found))

    def cleaned(submission: Submission) -> Answers:
        return Answers.from_json(
            {
                name: list(map(anonymise, value)) if isinstance(value, list) else anonymise(value)
                for name, value in submission.answers.items()
            }
        )

    return [Exhibit(submission.id, cleaned(submission)) for submission in found]


def ask(talk: Talk, author: User, typed: str) -> None:
    text = " ".join(typed.replace("\0", "").split())
    if talk.ended_at:
        raise BadInputError("This talk has ended.")
    if not 0 < len(text) <= LONGEST_QUESTION:
        raise BadInputError(f"A question takes 1 to {LONGEST_QUESTION} characters.")
    rate_limit.check(author, "questions", limit=3, seconds=60)
    if talk.questions.count() >= MOST_QUESTIONS:
        raise rate_limit.RateLimitError(f"This talk has its limit of {MOST_QUESTIONS} questions.")
    if not talk.questions.filter(author=author, text=text).exists():
        talk.questions.create(author=author, text=text)
        publish(talk.room_topic)
