"""Everything that a lesson's page shows of one signed-in person, fetched afresh in one query."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from django.http import HttpRequest
from django.utils import timezone

from course.catalogue.access import holds_query, lessons_without
from course.catalogue.models import Release
from course.classroom.models import User
from course.classroom.reader import place_queries, set_places
from course.exercises.reader_work import work_queries
from course.exercises.sheet import take_refusal
from course.lab.panel import Offer, panel_queries
from course.markup.lesson import Exercise, Lab, Lesson
from course.site.batch import Batch, Rows


@dataclass(frozen=True)
class ReaderState:
    user: User
    rows: Rows
    refusals: dict[str, str]
    """By exercise id, why the last press of Submit handed nothing in."""

    @classmethod
    def load(cls, request: HttpRequest, user: User, lesson: Lesson) -> Self:
        # Taking a refusal can save a draft, so it comes before the drafts are fetched.
        refusals = {each.id: take_refusal(request, user, each) for each in lesson.all(Exercise)}
        rows = _batch(lesson).fetch(reader=user.id, now=timezone.now())
        set_places(user, rows)
        return cls(user, rows, refusals)

    @property
    def open_lessons(self) -> dict[str, Lesson]:
        return lessons_without(() if self.user.teaches else self.rows[Release])

    @cached_property
    def offer(self) -> Offer:
        return Offer.to(self.user, self.rows)


@lru_cache(maxsize=64)
def _batch(lesson: Lesson) -> Batch:
    return Batch(
        *place_queries(),
        holds_query(),
        *work_queries(lesson.all(Exercise)),
        *panel_queries(lesson.all(Lab)),
    )
