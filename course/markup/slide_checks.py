"""Warnings for slide directives that cannot do what they ask."""

from collections.abc import Sequence

from course.markup.lesson import Conversation, Element, Lesson, Passage
from course.markup.slides import Slide, groups_of, slides_of
from course.markup.source import Source

NOTHING_BETWEEN = 'This "{}" does nothing. Put it between the two things that it is about.'
CANNOT_SHARE = (
    'This "keep" does nothing. It can join text to text or to one block, but not to a '
    "conversation, to notes or to a second block."
)
TOO_TALL = 'What this "keep" joins is too tall for one slide. Shorten it, or allow a break.'


def check_directives(lesson: Lesson, source: Source) -> None:
    for section in lesson.sections:
        misplaced = _check_places(section.elements, source)
        for group in groups_of(section):
            for edge in {*_directives(group[:1], "keep"), *_directives(group[-1:], "keep")}:
                if edge not in misplaced:
                    source.warn(edge.line, CANNOT_SHARE)
        for element in section.elements:
            _check_places(getattr(element, "body", ()), source)
    for slide in slides_of(lesson):
        if (keeps := _keeps_on(slide)) and slide.is_overfull:
            source.warn(keeps[0].line, TOO_TALL)


def _directives(elements: Sequence[Element], *kinds: str) -> list[Passage]:
    return [e for e in elements if isinstance(e, Passage) and e.kind in kinds]


def _check_places(elements: Sequence[Element], source: Source) -> list[Passage]:
    """Warn of directives that come first, last or straight after another, and return them."""
    misplaced = [
        directive
        for index, element in enumerate(elements)
        for directive in _directives([element], "break", "keep")
        if index in (0, len(elements) - 1) or _directives([elements[index - 1]], "break", "keep")
    ]
    for directive in misplaced:
        source.warn(directive.line, NOTHING_BETWEEN.format(directive.kind))
    return misplaced


def _keeps_on(slide: Slide) -> list[Passage]:
    if not isinstance(slide.element, Conversation) or not slide.element.directives:
        return _directives(slide.body, "keep")
    shown = {id(numbered.turn) for numbered in slide.turns}
    turns, directives = slide.element.turns, slide.element.directives
    return _directives([d for index, d in directives if id(turns[index]) in shown], "keep")
