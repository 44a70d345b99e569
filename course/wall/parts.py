"""Split a wall into lines for a sorting exercise, and choose up to twelve to ask about."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from course.wall.meter import Load, Measure, MeteredBlock

LINES_TO_ASK: dict[Load, int] = {"needed": 5, "extraneous": 7}
"""How many lines of each load a learner is asked to sort."""


@dataclass(frozen=True)
class Part:
    number: int
    block: str
    text: str
    load: Load
    """A mixed line, a heading, a call or a cue is `unlabelled`, as it is unfair to ask about."""
    asked: bool = False


def parts_of(measure: Measure) -> list[Part]:
    lines = (
        (block.placement.block.label, text, load)
        for block in measure.blocks
        for text, load in _lines(block)
        if text.strip()
    )
    parts = [Part(number, *line) for number, line in enumerate(lines)]
    random = Random(len(parts))  # The same wall always asks the same lines.
    asked: set[int] = set()
    for load, wanted in LINES_TO_ASK.items():
        distinct = list({part.text: part.number for part in parts if part.load == load}.values())
        asked.update(random.sample(distinct, min(wanted, len(distinct))))
    return [replace(part, asked=part.number in asked) for part in parts]


def _lines(block: MeteredBlock) -> Iterator[tuple[str, Load]]:
    placement = block.placement
    is_scaffolding = placement.block.kind in ("call", "advice", "cue") or placement.repeated
    needed = [span.load == "needed" for span in block.spans for _ in span.text]
    start = 0
    for line in placement.text.split("\n"):
        share = sum(needed[start : start + len(line)]) / max(len(line), 1)
        is_heading = len(line.split()) < 4 and not any(map(str.isdigit, line))
        if is_scaffolding or is_heading or 0 < share < 0.5:
            yield line, "unlabelled"
        else:
            yield line, "needed" if share else "extraneous"
        start += len(line) + 1
