"""A lesson's text: rendered once for all its readers, with holes for each one's own work."""

import re
from dataclasses import dataclass
from functools import lru_cache

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from course.catalogue.cache import course
from course.exercises.sheet import render_sheet, render_visitor_sheet
from course.lab.panel import render_panel
from course.markup.lesson import Exercise, Lab, Lesson
from course.markup.source import Problem
from course.reading.reader_state import ReaderState

# A lesson cannot forge a hole: its HTML loses its comments, and all its other text is escaped.
HOLE = re.compile(r"<!--own (.*?)-->")


@dataclass(frozen=True)
class Audience:
    """All that a lesson's text depends on, apart from the lesson. Equal audiences share a copy."""

    previous: Lesson | None
    next: Lesson | None
    is_signed_in: bool
    teaches: bool
    is_export: bool
    problems: tuple[Problem, ...]


def article(
    request: HttpRequest, lesson: Lesson, open_lessons: dict[str, Lesson], state: ReaderState | None
) -> str:
    """`state` is None for a visitor."""
    lessons, place = list(open_lessons.values()), list(open_lessons).index(lesson.slug)
    teaches = state is not None and state.user.teaches
    audience = Audience(
        previous=lessons[place - 1] if place else None,
        next=next(iter(lessons[place + 1 :]), None),
        is_signed_in=state is not None,
        teaches=teaches,
        is_export=hasattr(request, "is_export"),
        problems=tuple(course().problems_in(lesson)) if teaches else (),
    )
    holes = _own_holes(request, lesson, state) if state else _visitor_holes(lesson)
    pieces = enumerate(_pieces(lesson, audience))
    return mark_safe("".join(holes[piece] if number % 2 else piece for number, piece in pieces))


@lru_cache(maxsize=128)
def _pieces(lesson: Lesson, audience: Audience) -> list[str]:
    """The HTML, split so that every second piece is the id of an exercise or a lab."""
    context = {"lesson": lesson, "audience": audience}
    return HOLE.split(render_to_string("reading/_article.html", context))


def _own_holes(request: HttpRequest, lesson: Lesson, state: ReaderState) -> dict[str, str]:
    user, rows = state.user, state.rows
    sheets = {
        each.id: render_sheet(request, user, lesson, each, rows, state.refusals[each.id])
        for each in lesson.all(Exercise)
    }
    panels = {lab.id: render_panel(request, lab, state.offer, rows) for lab in lesson.all(Lab)}
    return sheets | panels


@lru_cache(maxsize=64)
def _visitor_holes(lesson: Lesson) -> dict[str, str]:
    sheets = {each.id: render_visitor_sheet(lesson, each) for each in lesson.all(Exercise)}
    panels = {
        lab.id: render_to_string("lab/_panel_signed_out.html", {"lesson": lesson, "lab": lab})
        for lab in lesson.all(Lab)
    }
    return sheets | panels
