"""The wall drawn as a wall: courses of bricks, with area in proportion to tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

from course.wall.blocks import Wall
from course.wall.meter import Measure

WIDTH = 400
COURSE = 17
COURSES = 14
MORTAR = 1.4
LETTER_WIDTH = 5.4
THINNEST = 1.5


@dataclass(frozen=True)
class Brick:
    x: float
    y: float
    width: float
    load: str
    block: int
    title: str
    label: str = ""


@dataclass(frozen=True)
class Picture:
    bricks: list[Brick]
    height: float
    tokens_per_course: int
    measure: Measure

    @property
    def sections(self) -> dict[str, int]:
        wall = Wall(tuple(block.placement for block in self.measure.blocks))
        return {name: tokens for name, tokens in wall.tokens_by_section.items() if tokens}


def extent(measure: Measure) -> int:
    return measure.tokens + sum(missing.tokens for missing in measure.missing)


def draw(measure: Measure, scale: int, *, full_height: bool = False) -> Picture:
    """Pictures drawn to the same `scale`, the largest extent among them, can be compared."""
    per_course = max(10, ceil(max(scale, extent(measure)) / COURSES / 10) * 10)
    bricks: list[Brick] = []
    laid = 0
    for index, (name, stretches) in enumerate(_stretches(measure), 1):
        own: list[Brick] = []
        title = f"{name}: {sum(tokens for _, tokens in stretches):,} tokens"
        for load, tokens in stretches:
            for course, start, length in _across_courses(laid, tokens, per_course):
                x, width = start / per_course * WIDTH, length / per_course * WIDTH
                own.append(Brick(x, course * COURSE, width, load, index, title))
            laid += tokens
        bricks += _finished(own, name)
    courses = ceil(max(scale if full_height else 0, laid) / per_course)
    return Picture(bricks, max(courses, 1) * COURSE, per_course, measure)


def _stretches(measure: Measure) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    for block in measure.blocks:
        yield block.placement.block.label, [(span.load, span.tokens) for span in block.spans]
    for missing in measure.missing:
        yield f"Missing: {missing.label}", [("missing", missing.tokens)]


def _across_courses(start: int, tokens: int, per_course: int) -> Iterator[tuple[int, int, int]]:
    while tokens > 0:
        course, offset = divmod(start, per_course)
        length = min(tokens, per_course - offset)
        yield course, offset, length
        start, tokens = start + length, tokens - length


def _finished(bricks: list[Brick], name: str) -> list[Brick]:
    """Mortar after a block's last brick, and its name on the first one wide enough."""
    if bricks:
        bricks[-1] = replace(bricks[-1], width=max(bricks[-1].width - MORTAR, THINNEST / 2))
    name = name.partition("(")[0]
    for index, brick in enumerate(bricks):
        if brick.width > len(name) * LETTER_WIDTH + 8:
            bricks[index] = replace(brick, label=name)
            break
    return bricks
