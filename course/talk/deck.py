"""A lesson's slides, with what each needs to be drawn."""

from functools import lru_cache

from django.template.loader import render_to_string

from course.markup.lesson import Conversation, Lesson
from course.markup.slides import Slide, slides_of
from course.talk.growing_wall import GrowingWall, final_measure, growing_walls
from course.talk.models import Talk


def deck(lesson: Lesson, step: int) -> dict[str, object]:
    last = slides_of(lesson)[-1].last_step
    return {
        "lesson": lesson,
        "slides": _with_walls(lesson),
        "step": min(max(step, 1), last),
        "last_step": last,
    }


@lru_cache(maxsize=8)
def live_slides(talk: Talk, lesson: Lesson, device: str, step: int) -> str:
    """The slides as HTML. A whole hall joins at once, and they hold nothing of any one person."""
    context = deck(lesson, step) | {"talk": talk, "device": device}
    return render_to_string("talk/slides/_deck.html", context)


@lru_cache(maxsize=16)
def _with_walls(lesson: Lesson) -> list[tuple[Slide, GrowingWall | None]]:
    slides = slides_of(lesson)
    finals = {c.id: final_measure(c) for c in lesson.all(Conversation)}
    scales = {id: final.tokens for id, final in finals.items()}
    for second in lesson.all(Conversation):
        if first := second.beside:  # A pair is drawn to one scale.
            scales[first.id] = scales[second.id] = max(scales[first.id], scales[second.id])
    walls: dict[int, GrowingWall] = {}
    for conversation in lesson.all(Conversation):
        own = [s for s in slides if s.element is conversation and s.kind == "conversation"]
        drawn = growing_walls(own, finals[conversation.id], scales[conversation.id])
        walls |= zip((slide.first_step for slide in own), drawn, strict=True)
    return [(slide, walls.get(slide.first_step)) for slide in slides]
