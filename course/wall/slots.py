"""A wall under construction: one slot a block, which each rule may change."""

from collections.abc import Collection
from dataclasses import dataclass

from course.wall.blocks import Block, Placement, Rendering
from course.wall.tokens import Counter


@dataclass(slots=True, eq=False)
class Slot:
    block: Block
    pinned: bool = False
    admitted: bool = True
    rendering: Rendering = "plain"
    reason: str = ""
    relevance: float = 1.0
    """From 0 to 1 among its own kind. The budget takes from the lowest first."""
    cut: int | None = None
    repeated: bool = False
    wants_summary: bool = False
    tokens: int = 0

    def show(self, rendering: Rendering, reason: str) -> None:
        self.rendering, self.reason = rendering, reason

    def note(self, reason: str) -> None:
        self.reason = f"{reason}; {self.reason}" if self.reason else reason

    def omit(self, reason: str) -> None:
        if not self.pinned:
            self.admitted, self.reason = False, reason

    def measure(self, count: Counter) -> int:
        if self.cut is not None:
            self.tokens = count(self.placement().text)
        elif self.rendering == "plain" and self.block.stated_tokens is not None:
            self.tokens = self.block.stated_tokens
        else:
            self.tokens = count(self.block.rendered(self.rendering))
        return self.tokens

    def placement(self) -> Placement:
        reason = self.reason or ("pinned" if self.pinned else "admitted in full")
        return Placement(self.block, self.rendering, self.tokens, reason, self.cut, self.repeated)


def matches(block: Block, selectors: Collection[str]) -> bool:
    return (
        block.kind in selectors
        or block.id in selectors
        or (block.kind == "result" and block.tool in selectors)
        or (block.kind == "document" and block.parent in selectors)
    )


def exchanges(slots: list[Slot]) -> list[list[Slot]]:
    """Each decision with its results, oldest first. Providers refuse a call without its result."""
    found: list[list[Slot]] = []
    exchange_of: dict[str, list[Slot]] = {}
    deciding = False
    for slot in slots:
        kind = slot.block.kind
        decides = kind == "call" or kind == "assistant"
        if (decides and not deciding) or (kind == "result" and not found):
            found.append([])
        if decides:
            found[-1].append(slot)
            exchange_of[slot.block.id] = found[-1]
        elif kind == "result":
            exchange_of.get(slot.block.parent, found[-1]).append(slot)
        deciding = decides
    return found


def omit_together(group: list[Slot], reason: str) -> None:
    if not any(slot.pinned for slot in group):
        for slot in group:
            slot.omit(reason)
