"""The room's questions. Only those that the presenter chooses go on the screen."""

from django.db.models import QuerySet

from course.classroom.models import User
from course.lib.errors import BadInputError
from course.lib.fields import parse_int
from course.live.topics import publish
from course.talk import rate_limit
from course.talk.models import ENDED, Question, Talk
from course.talk.text_pages import Column, Item, Page, paginate

LONGEST_QUESTION = 300
MOST_QUESTIONS = 500


def ask(talk: Talk, author: User, typed: str) -> None:
    text = " ".join(typed.replace("\0", "").split())
    if talk.ended_at:
        raise BadInputError(ENDED)
    if not 0 < len(text) <= LONGEST_QUESTION:
        raise BadInputError(f"A question takes 1 to {LONGEST_QUESTION} characters.")
    rate_limit.check(author, "questions", limit=3, seconds=60)
    if talk.questions.count() >= MOST_QUESTIONS:
        raise rate_limit.RateLimitError(f"This talk has its limit of {MOST_QUESTIONS} questions.")
    if not talk.questions.filter(author=author, text=text).exists():
        talk.questions.create(author=author, text=text)
        publish(talk.room_topic)


def moderate(talk: Talk, id: str, *, hidden: bool, chosen: bool) -> None:
    question = talk.questions.filter(id=parse_int(id) or 0)
    question.update(is_hidden=hidden, is_chosen=chosen and not hidden)
    publish(talk.room_topic)


def for_the_presenter(talk: Talk) -> QuerySet[Question]:
    """Oldest first, so that a new question never slides under the presenter's finger."""
    return talk.questions.order_by("is_hidden", "id")


def pages(talk: Talk) -> list[Page]:
    texts = talk.questions.filter(is_chosen=True).order_by("id").values_list("text", flat=True)
    return paginate([[Column("", list(map(Item, texts)), "asked")]]) if texts else []
