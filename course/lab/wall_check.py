"""Judging a policy with no model: each wall must be within a budget, and have nothing missing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from course.wall.blocks import Block
from course.wall.meter import measure
from course.wall.transcript import Iteration, Need, Transcript

PLACES = {
    "instruction": "the instruction",
    "user": "the task",
    "document": "a document",
    "fragment": "a line of the material",
}


@dataclass(frozen=True)
class WallCheck:
    """How the walls of one walkthrough did. It quotes nothing, so a hidden world stays hidden."""

    largest: int
    tokens_read: int
    faults: tuple[str, ...]

    @classmethod
    def of(cls, transcript: Transcript, budget: int) -> Self:
        faults = (
            f"Wall {number} {fault}."
            for number, iteration in enumerate(transcript.iterations, 1)
            for fault in _faults(transcript, iteration, budget)
        )
        largest = max(iteration.wall.tokens for iteration in transcript.iterations)
        return cls(largest, transcript.tokens_read, tuple(faults))


def _faults(transcript: Transcript, iteration: Iteration, budget: int) -> Iterator[str]:
    if (tokens := iteration.wall.tokens) > budget:
        yield f"has {tokens:,} tokens, which is {tokens - budget:,} over the budget"
    blocks = {block.key: block for block in transcript.blocks}
    unmet = (need for need in iteration.needs or () if _is_missing(need, transcript, iteration))
    yield from dict.fromkeys(_lack(need, blocks.get(need.block)) for need in unmet)


def _is_missing(need: Need, transcript: Transcript, iteration: Iteration) -> bool:
    return bool(measure(transcript, replace(iteration, needs=(need,))).missing)


def _lack(need: Need, block: Block | None) -> str:
    """Say where the missing text came from. A need's own label could give the world away."""
    if block and block.kind == "tool":
        place = f"the tool {block.tool}"
    elif block and block.kind == "result":
        place = f"the result of {block.tool}"
    else:
        place = PLACES.get(block.kind if block else "", "a block")
    return f"is missing {'part of ' if need.quotes else ''}{place}, which its step needs"
