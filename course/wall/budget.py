"""Make a wall fit its token budget.

The least relevant blocks shrink first. Each is compressed, then truncated, then omitted, and the
work stops as soon as the wall fits.
"""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import merge

from course.lib.errors import BadInputError
from course.wall.blocks import CUT_MARK
from course.wall.slots import Slot, exchanges
from course.wall.tokens import Counter

SHORTEST_USEFUL_CUT = 20
# Higher numbers are cut later, since an agent can do nothing without its tools and its task.
# Documents, fragments and history are 0.
PROTECTION = {"tool": 1, "user": 2, "instruction": 2}
TRUNCATABLE = frozenset({"document", "fragment", "result", "assistant", "user", "instruction"})


class BudgetError(BadInputError):
    """The pinned blocks alone are larger than the budget."""

    kind = "budget"


def fit(slots: list[Slot], limit: int | None, count: Counter) -> None:
    """Shrink `slots` in place until the admitted ones total at most `limit` tokens."""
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
    """Yield the groups to shrink, in order. A group is one exchange, or one other block."""
    # Reversing breaks ties: the later block is cut first, and a chapter before its document.
    singles = [[slot] for slot in reversed(slots) if not slot.age]
    # The exchanges are already in order, so only the other blocks need sorting.
    return merge(exchanges(slots), sorted(singles, key=_importance), key=_importance)


def _importance(group: list[Slot]) -> tuple[int, float]:
    """Return a group's sort key. Copies made by `repeat_last` are the least important."""
    first = group[0]
    is_spare_copy = first.repeated and not first.relevance
    return -1 if is_spare_copy else PROTECTION.get(first.block.kind, 0), first.relevance


def _step_down(group: list[Slot], excess: int, count: Counter) -> int:
    """Free `excess` tokens from one group by the mildest means. Return how many were freed."""
    freed = 0
    group = [slot for slot in group if slot.admitted]
    unpinned = [slot for slot in group if not slot.pinned]
    for slot in unpinned:
        if freed < excess:
            freed += _compress(slot, count)
    for slot in unpinned:
        if freed < excess:
            freed += _truncate(slot, slot.tokens - (excess - freed), count)
    if freed >= excess:
        return freed
    if len(unpinned) < len(group):
        return freed + sum(_mask(slot, count) for slot in unpinned)
    for slot in group:
        slot.omit("omitted: budget")
        freed += slot.tokens
    return freed


def _compress(slot: Slot, count: Counter) -> int:
    """Switch to the brief or the summary, if one is shorter. Return the tokens freed."""
    before = slot.tokens
    for rendering, text in (("brief", slot.block.brief), ("summary", slot.block.summary)):
        if text is not None and (tokens := count(text)) < slot.tokens:
            slot.show("brief" if rendering == "brief" else "summary", f"{rendering} only: budget")
            slot.tokens, slot.cut = tokens, None
    return before - slot.tokens


def _truncate(slot: Slot, max_tokens: int, count: Counter) -> int:
    """Keep the longest start of the text that fits `max_tokens`. Return the tokens freed."""
    if max_tokens < SHORTEST_USEFUL_CUT or slot.block.kind not in TRUNCATABLE:
        return 0
    text = slot.text
    cut = bisect_right(range(len(text)), max_tokens, key=lambda n: count(text[:n] + CUT_MARK)) - 1
    # A longer text can have fewer tokens, so the binary search's answer must be checked.
    if cut < 1 or count(text[:cut] + CUT_MARK) > max_tokens:
        return 0
    before = slot.tokens
    slot.cut, slot.reason = cut, f"first {cut * 100 // len(text)}% only: budget"
    return before - slot.measure(count)


def _mask(slot: Slot, count: Counter) -> int:
    """Mask a result whose exchange is partly pinned and must stay. Return the tokens freed."""
    before = slot.tokens
    if slot.block.kind == "result" and count(slot.block.rendered("masked")) < before:
        slot.show("masked", "masked: budget")
        slot.cut = None
    return before - slot.measure(count)
