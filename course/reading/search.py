"""Searching what a student may read. Notes and answers are never looked at."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.utils.html import format_html, format_html_join

from course.lib.stemming import stem
from course.markup.lesson import Conversation, Element, Lesson, Notes, Passage, Section, html_of
from course.markup.sanitise import text_of

MOST_WORDS, MOST_HITS = 8, 30
BEFORE, AFTER = 80, 180
HEADING_WEIGHT = 10
WORD = re.compile(r"\w+")
# The stemmer knows American spelling only. Both the query and the text go through these first.
SPELLINGS = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w{3})our", "or"),
        (r"(?<=\w{3})([iy])s(?=e|ing|ation)", r"\1z"),
        (r"(?<=\w{2}[bt])re(?=s?$)", "er"),
        (r"(?<=\w{3})ence(?=s?$)", "ense"),
        (r"ogue", "og"),
        (r"dgement", "dgment"),
        (r"(?<=\w{3})ll(?=ment|ed|ing|s?$)", "l"),
    )
]
FOOTNOTE_MARK = re.compile(r'<sup class="footnote-ref">.*?</sup>')


@dataclass(frozen=True)
class Hit:
    lesson: Lesson
    section: Section
    score: int
    excerpt: list[str]
    """Every second piece is a match."""

    @property
    def marked_excerpt(self) -> str:
        pieces = enumerate(self.excerpt)
        marked = (format_html("<mark>{}</mark>", piece) if n % 2 else piece for n, piece in pieces)
        return format_html_join("", "{}", zip(marked))


def search(query: str, lessons: Iterable[Lesson]) -> list[Hit]:
    """Sections in which each word of the query starts some word, or shares its stem."""
    words = WORD.findall(query[:200].lower())[:MOST_WORDS]
    hits = []
    for lesson in lessons if words else ():
        for section, text in _section_texts(lesson):
            found = [
                _matching_words(word, f"{lesson.title} {section.title} {text}") for word in words
            ]
            if all(found):
                forms = "|".join(sorted(set().union(*found), key=len, reverse=True))
                anywhere = re.compile(rf"\b({forms})", re.IGNORECASE)
                score = len(anywhere.findall(text))
                score += HEADING_WEIGHT * len(anywhere.findall(section.title))
                hits.append(Hit(lesson, section, score, _excerpt(text, anywhere)))
    return sorted(hits, key=lambda hit: -hit.score)[:MOST_HITS]


def _matching_words(word: str, text: str) -> set[str]:
    """The words or prefixes to highlight in the text, for one word of the query."""
    wanted = _stem_in_any_spelling(word)
    alike = ((other, other.startswith(word)) for other in _vocabulary(text))
    return {
        word if starts else other
        for other, starts in alike
        if starts or _stem_in_any_spelling(other) == wanted
    }


@lru_cache(maxsize=1024)
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(WORD.findall(text.lower()))


@lru_cache(maxsize=20_000)
def _stem_in_any_spelling(word: str) -> str:
    for british, american in SPELLINGS:
        word = british.sub(american, word)
    return stem(word)


def _excerpt(text: str, wanted: re.Pattern[str]) -> list[str]:
    at = found.start() if (found := wanted.search(text)) else 0
    start = text.rfind(" ", 0, max(at - BEFORE, 0)) + 1
    end = text.find(" ", at + AFTER)
    return wanted.split(f"{'…' * bool(start)}{text[start:end] + '…' if end > 0 else text[start:]}")


@lru_cache(maxsize=64)
def _section_texts(lesson: Lesson) -> list[tuple[Section, str]]:
    return [
        (
            section,
            " ".join(text for element in section.elements for text in _readable_text(element)),
        )
        for section in lesson.sections
    ]


def _readable_text(element: Element) -> Iterator[str]:
    if isinstance(element, Passage):
        yield text_of(FOOTNOTE_MARK.sub("", element.html))
    elif isinstance(element, Conversation):
        yield from (element.title, *(turn.text for turn in element.turns))
    elif not isinstance(element, Notes):
        yield from (element.title, text_of(html_of(element.body)))
