"""A wall under construction. Each block has one slot, which the policy's rules change."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

from course.wall.blocks import Block, Omission, Placement, Rendering, Wall
from course.wall.tokens import Counter

_AGE = attrgetter("age")


@dataclass(slots=True, eq=False)
class Slot:
    block: Block
    pinned: bool = False
    admitted: bool = True
    rendering: Rendering = "plain"
    reason: str = ""
    relevance: float = 1.0
    """A score from 0 to 1 among blocks of the same kind. The budget cuts the lowest first."""
    cut: int | None = None
    repeated: bool = False
    wants_summary: bool = False
    age: int = 0
    """How many iterations ago the block's decision was made. Zero if it is part of no decision."""
    tokens: int = 0
    rewritten: str | None = None
    """The text that a rule or a Python policy put in place of the rendering's."""
    keeps_order: bool = False
    """Whether a Python policy placed it, so that its kind no longer decides its place."""

    @property
    def text(self) -> str:
        """The text before any cut."""
        return self.block.rendered(self.rendering) if self.rewritten is None else self.rewritten

    def spare_copy(self, reason: str) -> "Slot":
        """Return a second showing of the block, which the budget cuts first."""
        return replace(self, age=0, pinned=False, repeated=True, relevance=0, reason=reason)

    def show(self, rendering: Rendering, reason: str) -> None:
        self.rendering, self.reason, self.rewritten = rendering, reason, None

    def note(self, reason: str) -> None:
        """Add a reason in front of the existing one."""
        self.reason = f"{reason}; {self.reason}" if self.reason else reason

    def omit(self, reason: str) -> None:
        """Leave the block off the wall, unless it is pinned."""
        if not self.pinned:
            self.admitted, self.reason = False, reason

    def measure(self, count: Counter) -> int:
        """Count and store the tokens of the current rendering."""
        if self.cut is not None:
            self.tokens = count(self.placement().text)
        elif self.block.stated_tokens is not None and self._is_plain:
            self.tokens = self.block.stated_tokens
        else:
            self.tokens = count(self.text)
        return self.tokens

    def placement(self) -> Placement:
        reason = self.reason or ("pinned" if self.pinned else "admitted in full")
        return Placement(
            self.block, self.rendering, self.tokens, reason, self.cut, self.repeated, self.rewritten
        )

    @property
    def _is_plain(self) -> bool:
        return self.rendering == "plain" and self.rewritten is None


def matches(block: Block, selectors: Collection[str]) -> bool:
    """Whether a selector names the block's kind, its key, its result's tool or its document."""
    return (
        block.kind in selectors
        or block.key in selectors
        or (block.kind == "result" and block.tool in selectors)
        or (block.kind == "document" and block.parent in selectors)
    )


def assign_ages(slots: list[Slot]) -> None:
    """Set the age and relevance of each history slot. A result is as old as its call."""
    history = []
    number_of: dict[str, int] = {}
    decisions, deciding = 0, False
    for slot in slots:
        block = slot.block
        decides = block.kind == "call" or block.kind == "assistant"
        if (decides and not deciding) or (block.kind == "result" and not decisions):
            decisions += 1
        if decides:
            slot.age = number_of[block.key] = decisions
        elif block.kind == "result":
            slot.age = number_of.get(block.parent, decisions)
        if slot.age:
            history.append(slot)
        deciding = decides
    for slot in history:
        slot.age = decisions + 1 - slot.age
        slot.relevance = 1 / slot.age


def exchanges(slots: list[Slot]) -> Iterator[list[Slot]]:
    """Yield each decision together with its results, oldest first.

    The budget removes whole exchanges, because providers refuse a call that has no result.
    """
    history = sorted(filter(_AGE, slots), key=_AGE, reverse=True)
    return (list(exchange) for _, exchange in groupby(history, _AGE))


def withdraw(slot: Slot, reason: str) -> None:
    """Omit a block. A result is masked instead, because every call must have an answer."""
    if slot.block.kind == "result":
        slot.show("masked", f"masked: {reason}")
    else:
        slot.omit(reason)


def omit_together(group: list[Slot], reason: str) -> None:
    """Omit the whole group, or none of it if any member is pinned."""
    if not any(slot.pinned for slot in group):
        for slot in group:
            slot.omit(reason)


def to_wall(slots: list[Slot]) -> Wall:
    """Build the wall, emptying `slots` so that a long history is never in memory twice."""
    placements, left_out, wants_summaries = [], [], []
    while slots:
        slot = slots.pop()
        if slot.admitted:
            placements.append(slot.placement())
        else:
            left_out.append(Omission(slot.block, slot.reason))
        if slot.wants_summary:
            wants_summaries.append(slot.block.key)
    return Wall(tuple(placements[::-1]), tuple(left_out[::-1]), tuple(wants_summaries[::-1]))
