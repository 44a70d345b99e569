"""Make a wall fit: step the least relevant down through compress, truncate and omit."""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import merge

from course.lib.errors import BadInputError
from course.wall.blocks import CUT_MARK
from course.wall.slots import Slot, exchanges
from course.wall.tokens import Counter

SHORTEST_USEFUL_CUT = 20
# Reading and history go first. An agent with no tools or no task can do nothing at all.
PROTECTION = {"tool": 1, "user": 2, "instruction": 2}
TRUNCATABLE = frozenset({"document", "fragment", "result", "assistant", "user", "instruction"})


class BudgetError(BadInputError):
    """What may not be dropped is already more than the budget."""


def fit(slots: list[Slot], limit: int | None, count: Counter) -> None:
    total = sum(slot.measure(count) for slot in slots if slot.admitted)
    if limit is None or total <= limit:
        return
    excess = total - limit
    for group in _least_relevant_first(slots):
        excess -= _step_down(group, excess, count)
        if excess <= 0:
            return
    raise BudgetError(
        f"The pinned blocks alone take {limit + excess:,} tokens, and the budget allows "
        f"{limit:,}. Raise the budget, or pin less."
    )


def _least_relevant_first(slots: list[Slot]) -> Iterator[list[Slot]]:
    """History is in that order already, so only the rest is sorted."""
    # Reversed, so that among equals the later one goes first and a chapter before its head.
    alone = [[slot] for slot in reversed(slots) if not slot.age]
    return merge(exchanges(slots), sorted(alone, key=_importance), key=_importance)


def _importance(group: list[Slot]) -> tuple[int, float]:
    first = group[0]
    is_spare = first.repeated and not first.relevance
    return -1 if is_spare else PROTECTION.get(first.block.kind, 0), first.relevance


def _step_down(group: list[Slot], excess: int, count: Counter) -> int:
    """Free up to `excess` tokens from one group, as gently as will do. Returns those freed."""
    freed = 0
    group = [slot for slot in group if slot.admitted]
    loose = [slot for slot in group if not slot.pinned]
    for slot in loose:
        if freed < excess:
            freed += _compress(slot, count)
    for slot in loose:
        if freed < excess:
            freed += _truncate(slot, slot.tokens - (excess - freed), count)
    if freed >= excess:
        return freed
    if len(loose) < len(group):
        return freed + sum(_mask(slot, count) for slot in loose)
    for slot in group:
        slot.omit("omitted: budget")
        freed += slot.tokens
    return freed


def _compress(slot: Slot, count: Counter) -> int:
    before = slot.tokens
    for rendering, text in (("brief", slot.block.brief), ("summary", slot.block.summary)):
        if text is not None and (tokens := count(text)) < slot.tokens:
            slot.show("brief" if rendering == "brief" else "summary", f"{rendering} only: budget")
            slot.tokens, slot.cut = tokens, None
    return before - slot.tokens


def _truncate(slot: Slot, room: int, count: Counter) -> int:
    if room < SHORTEST_USEFUL_CUT or slot.block.kind not in TRUNCATABLE:
        return 0
    text = slot.block.rendered(slot.rendering)
    cut = bisect_right(range(len(text)), room, key=lambda n: count(text[:n] + CUT_MARK)) - 1
    # Counts do not always grow with length, so the search's answer is checked.
    if cut < 1 or count(text[:cut] + CUT_MARK) > room:
        return 0
    before = slot.tokens
    slot.cut, slot.reason = cut, f"first {cut * 100 // len(text)}% only: budget"
    return before - slot.measure(count)


def _mask(slot: Slot, count: Counter) -> int:
    """The last resort for a result whose exchange must stay because part of it is pinned."""
    before = slot.tokens
    if slot.block.kind == "result" and count(slot.block.rendered("masked")) < before:
        slot.show("masked", "masked: budget")
        slot.cut = None
    return before - slot.measure(count)
