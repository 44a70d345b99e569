"""A lesson as a talk. Whatever has a shape becomes a slide; running prose becomes the script."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from course.markup import paging
from course.markup.lesson import (
    Box,
    Conversation,
    Element,
    Exercise,
    Instrument,
    Lab,
    Lesson,
    Notes,
    Passage,
    Poll,
    Section,
)
from course.markup.paging import NumberedTurn


@dataclass
class Slide:
    kind: str
    """Names its template."""
    heading: str
    element: Element | None = None
    body: tuple[Passage, ...] = ()
    turns: tuple[NumberedTurn, ...] = ()
    script: list[Passage] = field(default_factory=list)
    notes: list[Passage] = field(default_factory=list)
    first_step: int = 1

    @property
    def last_step(self) -> int:
        """A conversation takes a step for each turn; anything else takes one."""
        return self.first_step + max(len(self.turns), 1) - 1

    @cached_property
    def is_roomy(self) -> bool:
        """A short conversation is set larger, for the back of the hall."""
        is_whole = isinstance(self.element, Conversation) and self.element.turns == tuple(
            numbered.turn for numbered in self.turns
        )
        return is_whole and paging.fit_in_larger_type(self.turns)


@lru_cache(maxsize=64)
def slides_of(lesson: Lesson) -> tuple[Slide, ...]:
    slides = [Slide("title", lesson.title)]
    for section in lesson.sections:
        _add_section(slides, section, section.title or lesson.title)
    for earlier, slide in pairwise(slides):
        slide.first_step = earlier.last_step + 1
    return tuple(slides)


def slide_at(lesson: Lesson, step: int) -> Slide:
    slides = slides_of(lesson)
    return next((slide for slide in slides if step <= slide.last_step), slides[-1])


def _add_section(slides: list[Slide], section: Section, heading: str) -> None:
    if section.title and all(_is_prose(e) or isinstance(e, Notes) for e in section.elements):
        prose = [element for element in section.elements if isinstance(element, Passage)]
        slides += (Slide("passage", heading, body=page) for page in paging.passages(prose))
        slides[-1].notes += (p for e in section.elements if isinstance(e, Notes) for p in e.body)
        return
    script: list[Passage] = []
    start = len(slides)
    notes: list[Passage] = []
    for element in section.elements:
        if isinstance(element, Notes):
            # Notes belong to the slide they follow, or to the first if they open the section.
            follows = len(slides) > start
            (slides[-1].notes if follows else notes).extend(element.body)
        elif isinstance(element, Passage) and _is_prose(element):
            script.append(element)
        else:
            first, *rest = _slides_for(element, heading)
            first.script, first.notes, script, notes = script, notes, [], []
            slides += (first, *rest)
    slides[-1].script += script
    slides[-1].notes += notes


def _is_prose(element: Element) -> bool:
    return isinstance(element, Passage) and element.kind in ("prose", "heading")


def _slides_for(element: Element, heading: str) -> Iterator[Slide]:
    match element:
        case Passage():
            yield from (Slide("passage", heading, body=p) for p in paging.passages([element]))
        case Box():
            pages = paging.passages(element.body, paging.LINES_IN_A_BOX)
            yield from (Slide("box", heading, element, page) for page in pages)
        case Conversation():
            for turns in paging.turns(element.turns):
                yield Slide("conversation", element.title, element, turns=turns)
            if element.beside:
                yield Slide("comparison", "The last wall of each, to one scale", element)
        case Exercise() | Lab():
            options = 6 if isinstance(element, Exercise) and element.choices else 0
            yield from _led_up_to(element, paging.LINES_IN_A_BOX - 2 - options)
            if isinstance(element, Lab):
                yield Slide("runs", element.title, element)
        case Instrument():
            yield from _led_up_to(element, paging.LINES_ABOVE_AN_INSTRUMENT)
        case Poll():
            yield from _led_up_to(element, paging.room_above(element))


def _led_up_to(element: Exercise | Lab | Poll | Instrument, room: float) -> Iterator[Slide]:
    """As much of the prompt as fits stays on the element's own slide. The rest comes before."""
    earlier, last = paging.keep_last(element.body, room)
    yield from (Slide("passage", element.title, body=page) for page in earlier)
    yield Slide(element.template, element.title, element, last)
