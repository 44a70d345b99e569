"""Laying students' plain text out over as many screens as it needs, so that none is cut off.

The sizes are estimates that match `.text-page` in static/talk/panels.css.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from textwrap import wrap

from rich.cells import cell_len

LINES_ON_A_PAGE = 17
CHARACTERS_IN_A_LINE = 72
LINES_IN_A_PIECE = 6
GAP = 0.35
"""The space under an item, in lines."""


@dataclass(frozen=True)
class Item:
    text: str
    is_marked: bool = False
    continues: bool = False
    """Whether it is the rest of the paragraph before it."""


@dataclass(frozen=True)
class Column:
    label: str
    items: Sequence[Item]
    style: str = ""


Row = Sequence[Column]
Page = list[Row]


def paginate(rows: Iterable[Row]) -> list[Page]:
    """A row that does not fit continues on the next page, under the same labels."""
    pages: list[Page] = [[]]
    left: float = LINES_ON_A_PAGE
    for row in rows:
        width = CHARACTERS_IN_A_LINE // len(row) - 2 * (len(row) - 1)
        label = 1 + GAP if any(column.label for column in row) else 0
        waiting = [_pieces(column.items, width) for column in row]
        while any(waiting):
            if any(pieces and _lines(pieces[0], width) > left - label for pieces in waiting):
                pages.append([])
                left = LINES_ON_A_PAGE
            taken = [_take(pieces, width, left - label) for pieces in waiting]
            pages[-1].append([replace(c, items=items) for c, items in zip(row, taken, strict=True)])
            left -= label + max(sum(_lines(item, width) for item in items) for items in taken)
    return pages


def _pieces(items: Iterable[Item], width: int) -> deque[Item]:
    """Cut each item at its line ends, and between words where it might not fit on one page."""
    return deque(
        replace(item, text=text, continues=number > 0)
        for item in items
        for line in filter(str.strip, item.text.splitlines())
        for number, text in enumerate(wrap(line, width * LINES_IN_A_PIECE, drop_whitespace=False))
    )


def _take(pieces: deque[Item], width: int, room: float) -> list[Item]:
    taken: list[Item] = []
    while pieces and (room := room - _lines(pieces[0], width)) >= 0:
        piece = pieces.popleft()
        if piece.continues and taken:
            piece = replace(piece, text=taken.pop().text + piece.text)
        taken.append(piece)
    return taken


def _lines(item: Item, width: int) -> float:
    # A Chinese or Japanese character is two cells wide.
    return ceil(cell_len(item.text) / width) + GAP
