from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from course.catalogue.access import lesson_or_404
from course.cockpit.picture import Picture, draw, extent
from course.markup.lesson import Conversation
from course.markup.slides import Slide, slides_of
from course.wall.meter import Measure, measure
from course.wall.turns import Turn, script


def talk(request: HttpRequest, slug: str) -> HttpResponse:
    lesson = lesson_or_404(request, slug)
    slides = slides_of(lesson)
    last, asked = slides[-1].last_step, request.GET.get("step", "")[:9]
    context = {
        "lesson": lesson,
        "slides": [(slide, _growing_wall(slide)) for slide in slides],
        "step": min(max(int(asked), 1), last) if asked.isdecimal() else 1,
        "last_step": last,
    }
    return render(request, "talk/talk.html", context)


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
