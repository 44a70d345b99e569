"""Weigh each block: its size, times the calls that it stayed for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from course.wall.blocks import Block, Placement
from course.wall.growth import Step


@dataclass(slots=True)
class Weight:
    block: Block
    first: int
    """The number of the first iteration whose wall held it."""
    last: int = 0
    calls_by_size: Counter[int] = field(default_factory=Counter)
    cached: int = 0
    """Of its `total`, the tokens that were read in an unchanged prefix."""

    @property
    def total(self) -> int:
        """The tokens of it that were read, over all calls."""
        return sum(size * calls for size, calls in self.calls_by_size.items())

    @property
    def size(self) -> int:
        return max(self.calls_by_size)

    @property
    def calls(self) -> int:
        """The calls that it stayed for. Those that saw it masked, or cut by half, do not count."""
        half = self.size / 2
        return sum(calls for size, calls in self.calls_by_size.items() if size >= half)


def weigh(steps: list[Step]) -> list[Weight]:
    """Return the weight of each block that was on a wall, in the order that they arrived."""
    weights: dict[str, Weight] = {}
    original = _rewritten_instructions(steps)
    for placement, first, last, calls in _stays(steps):
        key = original.get(placement.block.key, placement.block.key)
        weight = weights.get(key) or weights.setdefault(key, Weight(placement.block, first))
        weight.calls_by_size[placement.tokens] += calls
        weight.cached += placement.tokens * (calls - 1)
        if placement.tokens * 2 >= weight.size:
            weight.last = max(weight.last, last)
        if first < weight.first:
            weight.block, weight.first = placement.block, first
    return sorted(weights.values(), key=lambda weight: weight.first)


def _stays(steps: list[Step]) -> Iterator[tuple[Placement, int, int, int]]:
    """Yield each unbroken stay on the wall: its first and last iteration, and how many calls."""
    conversations: defaultdict[tuple[str, str], list[Step]] = defaultdict(list)
    for step in steps:
        conversations[step.iteration.agent, step.iteration.purpose].append(step)
    for own in conversations.values():
        staying: list[tuple[Placement, int]] = []
        for now, step in enumerate(own):
            for placement, since in staying[step.carried :]:
                yield placement, own[since].number, own[now - 1].number, now - since
            staying[step.carried :] = ((placement, now) for placement in step.added)
        for placement, since in staying:
            yield placement, own[since].number, own[-1].number, len(own) - since


def _rewritten_instructions(steps: list[Step]) -> dict[str, str]:
    """Map each new version of an instruction to the first.

    A system prompt with a clock in it is a new block on every call, but it is one weight.
    """
    original: dict[str, str] = {}
    for step in steps:
        for was, now in zip(step.dropped[:1], step.added[:1], strict=False):
            if was.block.kind == now.block.kind == "instruction":
                original.setdefault(now.block.key, original.get(was.block.key, was.block.key))
    return original
