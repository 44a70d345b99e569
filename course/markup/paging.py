"""Splitting long content over slides, by an estimate of the lines it takes.

The figures match static/talk/talk.css. They err on the side of one more slide.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import unescape
from math import ceil
from typing import TypeVar

from course.markup.lesson import Passage, Poll
from course.wall.turns import Turn

LINES_ON_A_SLIDE = 14
LINES_IN_A_BOX = 11.5
LINES_ABOVE_AN_INSTRUMENT = 3.5
CHARACTERS_IN_A_LINE = 62
CHARACTERS_IN_A_CODE_LINE = 72
TURN_LINES_ON_A_SLIDE = 20
CHARACTERS_IN_A_TURN_LINE = 45
CHARACTERS_IN_A_SPOKEN_LINE = 52
LARGER = 1.25

Item = TypeVar("Item")


@dataclass(frozen=True)
class NumberedTurn:
    turn: Turn
    spoken: int
    """How many turns stand on the wall once this one is shown."""


def passages(body: Sequence[Passage], room: float = LINES_ON_A_SLIDE) -> list[tuple[Passage, ...]]:
    pieces = [piece for passage in body for piece in _split_passage(passage, room)]
    return list(_pack(pieces, _passage_lines, room)) or [()]


def keep_last(
    body: Sequence[Passage], room: float
) -> tuple[list[tuple[Passage, ...]], tuple[Passage, ...]]:
    """Whole slides for the start of the body, and the end of it that fits in `room`."""
    cut = next(n for n in range(len(body) + 1) if sum(map(_passage_lines, body[n:])) <= room)
    return passages(body[:cut]) if cut else [], tuple(body[cut:])


def room_above(poll: Poll) -> float:
    """The lines that a poll's results leave for its prompt. A wall to sort leaves none."""
    rows = sum(0.4 + _lines(choice.text, CHARACTERS_IN_A_LINE * 3 // 5) for choice in poll.choices)
    return max(LINES_ON_A_SLIDE - 2.5 - rows, 0) if poll.choices else 0


def turns(conversation: Sequence[Turn]) -> list[tuple[NumberedTurn, ...]]:
    numbered, spoken = [], 0
    for turn in conversation:
        spoken += turn.role != "note"
        numbered += [NumberedTurn(piece, spoken) for piece in _split_turn(turn)]
    *pages, last = list(_pack(numbered, _turn_lines, TURN_LINES_ON_A_SLIDE)) or [()]
    # A note alone on a slide has nothing to point at, so it takes the turn before it along.
    if pages and len(pages[-1]) > 1 and last[0].turn.role == "note":
        together = (pages[-1][-1], *last)
        if sum(map(_turn_lines, together)) <= TURN_LINES_ON_A_SLIDE:
            pages[-1], last = pages[-1][:-1], together
    return [*pages, last]


def fit_in_larger_type(turns: Sequence[NumberedTurn]) -> bool:
    return sum(_turn_lines(turn, LARGER) for turn in turns) <= TURN_LINES_ON_A_SLIDE - 2


def _pack(
    items: Iterable[Item], size: Callable[[Item], float], room: float
) -> Iterator[tuple[Item, ...]]:
    page: list[Item] = []
    used = 0.0
    for item in items:
        if page and used + size(item) > room:
            yield tuple(page)
            page, used = [], 0
        page.append(item)
        used += size(item)
    if page:
        yield tuple(page)


def _split_passage(passage: Passage, room: float) -> Iterator[Passage]:
    if _passage_lines(passage) <= room:
        yield passage
        return
    if passage.kind == "prose" and (
        inner := re.fullmatch(r"<p>(.*)</p>\s*", passage.parts[0], re.S)
    ):
        sentences = re.split(r"(?<=[.!?]\s)", inner[1])
        for page in _pack(sentences, len, (room - 1) * CHARACTERS_IN_A_LINE):
            yield Passage("prose", page, "<p>", "</p>")
        return
    done = 0
    left = room - _passage_lines(replace(passage, parts=()))
    for page in _pack(passage.parts, lambda part: _part_lines(passage, part), left):
        yield replace(passage, parts=page, opening=_renumbered(passage.opening, done))
        done += len(page)


def _renumbered(opening: str, done: int) -> str:
    return re.sub(r'(?<=<ol start=")\d+', lambda start: str(int(start[0]) + done), opening)


def _passage_lines(passage: Passage) -> float:
    head = _part_lines(passage, passage.opening) if passage.kind == "table" else 0
    return 0.4 + head + sum(_part_lines(passage, part) for part in passage.parts)


def _part_lines(passage: Passage, html: str) -> float:
    if passage.kind == "figure" and "<img" in html:
        return 9
    if passage.kind == "figure":
        return 4
    if passage.kind == "table":
        cells = re.split(r"</t[dh]>", html)[:-1] or [html]
        return 0.7 + max(_lines(_text(c), CHARACTERS_IN_A_LINE // len(cells)) for c in cells)
    if passage.kind == "code":
        return 0.75 * _lines(_text(html), CHARACTERS_IN_A_CODE_LINE)
    inner_blocks = re.split(r"<(?:li|br|p)\b[^>]*>", html)
    texts = filter(None, (" ".join(_text(inner).split()) for inner in inner_blocks))
    gap = 0.3 if passage.kind == "list" else 0
    return gap + sum(_lines(text, CHARACTERS_IN_A_LINE) for text in texts)


def _text(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html)).strip("\n")


def _lines(text: str, width: int) -> int:
    return sum(max(1, ceil(len(line) / max(width, 1))) for line in text.split("\n"))


def _turn_lines(numbered: NumberedTurn, scale: float = 1) -> float:
    turn = numbered.turn
    is_code = turn.role in ("tool_use", "tool_result")
    width = CHARACTERS_IN_A_TURN_LINE if is_code else CHARACTERS_IN_A_SPOKEN_LINE
    lines = scale * _lines(turn.text, int(width / scale))
    return max(lines, 1.7 if turn.tokens else 1) + (0.55 if is_code else 0.35)


def _split_turn(turn: Turn) -> Iterator[Turn]:
    """A turn too tall for one slide goes on over the next, with its marks in place."""
    width, start = CHARACTERS_IN_A_TURN_LINE, 0
    lines = re.findall(rf"[^\n]{{0,{width}}}(?:\s|\Z)|[^\n]{{{width}}}", turn.text)
    for page in _pack(filter(None, lines), lambda line: 1, TURN_LINES_ON_A_SLIDE - 2):
        text = "".join(page)
        end = start + len(text)
        marks = ((max(a, start) - start, min(b, end) - start) for a, b in turn.marks)
        yield replace(turn, text=text.rstrip(), marks=tuple(m for m in marks if m[0] < m[1]))
        start = end
