"""Searching what a student may read. Notes and answers are never looked at."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from course.markup.lesson import Conversation, Element, Lesson, Notes, Passage, Section, html_of
from course.markup.sanitise import text_of

MOST_WORDS, MOST_HITS = 8, 30
BEFORE, AFTER = 80, 180
HEADING_WEIGHT = 10
FOOTNOTE_MARK = re.compile(r'<sup class="footnote-ref">.*?</sup>')


@dataclass(frozen=True)
class Hit:
    lesson: Lesson
    section: Section
    score: int
    excerpt: list[str]
    """Every second piece is a match."""


def search(query: str, lessons: Iterable[Lesson]) -> list[Hit]:
    """Sections in which each word of the query starts some word."""
    words = [rf"\b{word}" for word in re.findall(r"\w+", query[:200])[:MOST_WORDS]]
    anywhere = re.compile(f"({'|'.join(words)})", re.IGNORECASE)
    hits = []
    for lesson in lessons if words else ():
        for section, text in _texts(lesson):
            heading = f"{lesson.title} {section.title}"
            if all(re.search(word, f"{heading} {text}", re.IGNORECASE) for word in words):
                score = len(anywhere.findall(text))
                score += HEADING_WEIGHT * len(anywhere.findall(section.title))
                hits.append(Hit(lesson, section, score, _excerpt(text, anywhere)))
    return sorted(hits, key=lambda hit: -hit.score)[:MOST_HITS]


def _excerpt(text: str, wanted: re.Pattern[str]) -> list[str]:
    at = found.start() if (found := wanted.search(text)) else 0
    start = text.rfind(" ", 0, max(at - BEFORE, 0)) + 1
    end = text.find(" ", at + AFTER)
    return wanted.split(f"{'…' * bool(start)}{text[start:end] + '…' if end > 0 else text[start:]}")


@lru_cache(maxsize=64)
def _texts(lesson: Lesson) -> list[tuple[Section, str]]:
    return [
        (section, " ".join(text for element in section.elements for text in _words(element)))
        for section in lesson.sections
    ]


def _words(element: Element) -> Iterator[str]:
    if isinstance(element, Passage):
        yield text_of(FOOTNOTE_MARK.sub("", element.html))
    elif isinstance(element, Conversation):
        yield from (element.title, *(turn.text for turn in element.turns))
    elif not isinstance(element, Notes):
        yield from (element.title, text_of(html_of(element.body)))
