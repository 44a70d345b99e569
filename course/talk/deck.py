"""A lesson's slides, with what each needs to be drawn."""

from dataclasses import replace
from functools import lru_cache

from course.cockpit.picture import Picture, draw, extent
from course.markup.lesson import Conversation, Lesson
from course.markup.slides import Slide, slides_of
from course.wall.meter import Measure, measure
from course.wall.turns import Turn, script


def deck(lesson: Lesson, step: int) -> dict[str, object]:
    last = slides_of(lesson)[-1].last_step
    return {
        "lesson": lesson,
        "slides": _pictured(lesson),
        "step": min(max(step, 1), last),
        "last_step": last,
    }


@lru_cache(maxsize=16)
def _pictured(lesson: Lesson) -> list[tuple[Slide, Picture | None]]:
    return [(slide, _growing_wall(slide)) for slide in slides_of(lesson)]


def _growing_wall(slide: Slide) -> Picture | None:
    """A conversation's whole wall, to be uncovered a block at a time. A pair shares one scale."""
    conversation = slide.element
    if slide.kind != "conversation" or not isinstance(conversation, Conversation):
        return None
    whole = _whole(conversation)
    scale = extent(_whole(conversation.beside) if conversation.beside else whole)
    return draw(replace(whole, missing=()), scale, full_height=True)


def _whole(conversation: Conversation) -> Measure:
    # One more decision, so that the last turn stands on a wall too.
    transcript = script("", (*conversation.turns, Turn("assistant", "")))
    return measure(transcript, transcript.iterations[-1])
