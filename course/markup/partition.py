"""Cutting a sequence into pages at its best boundaries, as TeX cuts a paragraph into lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

FORCED, FORBIDDEN = -inf, inf
PAGE_COST = 10
EMPTY_PAGE_COST = 8


@dataclass(frozen=True)
class Item:
    size: float
    break_cost: float = 0
    """The cost of starting a page with this item. Above PAGE_COST, one more page is preferred."""
    overhead: float = 0
    """The extra size of a page that starts with this item, such as a repeated table head."""


def partition(items: Sequence[Item], room: float) -> list[slice]:
    """The cheapest pages. A page exceeds `room` only if it has nowhere that it may be cut."""
    best: dict[int, tuple[float, int]] = {0: (0, 0)}
    for end in range(1, len(items) + 1):
        if end == len(items) or items[end].break_cost != FORBIDDEN:
            best[end] = _best_last_page(items, end, room, best)
    pages, end = [], len(items)
    while end:
        pages.append(slice(best[end][1], end))
        end = best[end][1]
    return pages[::-1]


def _best_last_page(
    items: Sequence[Item], end: int, room: float, best: dict[int, tuple[float, int]]
) -> tuple[float, int]:
    """The least total cost of items[:end], and where its last page then starts."""
    candidates: list[tuple[float, int]] = []
    size = 0.0
    for start in reversed(range(end)):
        first = items[start]
        size += first.size
        if start not in best:
            continue
        unused = 1 - (size + first.overhead) / room
        if unused < 0 and candidates:
            break
        boundary = max(first.break_cost, 0) if start else 0
        cost = best[start][0] + boundary + PAGE_COST + EMPTY_PAGE_COST * unused**2
        candidates.append((cost, start))
        if first.break_cost == FORCED:
            break
    return min(candidates)
