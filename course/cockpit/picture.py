"""The picture of a wall: rows ("courses") of bricks, with area in proportion to tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

from course.wall.blocks import Wall
from course.wall.meter import Measure

WIDTH = 400
COURSE_HEIGHT = 17
COURSES = 14
BLOCK_GAP = 1.4
LETTER_WIDTH = 5.4
MIN_BRICK_WIDTH = 0.75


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
    def description(self) -> str:
        """The picture's text alternative."""
        measure, size = self.measure, f"A wall of {self.measure.tokens:,} tokens"
        if not measure.labelled:
            return size
        return f"{size}: {measure.needed:,} needed, {measure.extraneous:,} extraneous"

    @property
    def sections(self) -> dict[str, int]:
        wall = Wall(tuple(block.placement for block in self.measure.blocks))
        return {name: tokens for name, tokens in wall.tokens_by_section.items() if tokens}


def extent(measure: Measure) -> int:
    """The tokens that a picture must have room for: the wall's own, and the missing ones."""
    return measure.tokens + sum(missing.tokens for missing in measure.missing)


def draw(measure: Measure, scale: int, *, full_height: bool = False) -> Picture:
    """Lay out the bricks. To compare pictures, give each their largest extent as `scale`."""
    per_course = max(10, ceil(max(scale, extent(measure)) / COURSES / 10) * 10)
    bricks: list[Brick] = []
    laid = 0
    for index, (name, stretches) in enumerate(_stretches(measure), 1):
        own: list[Brick] = []
        title = f"{name}: {sum(tokens for _, tokens in stretches):,} tokens"
        for load, tokens in stretches:
            for course, start, length in _across_courses(laid, tokens, per_course):
                x, width = start / per_course * WIDTH, length / per_course * WIDTH
                own.append(Brick(x, course * COURSE_HEIGHT, width, load, index, title))
            laid += tokens
        bricks += _with_gap_and_label(own, name)
    courses = ceil(max(scale if full_height else 0, laid) / per_course)
    return Picture(bricks, max(courses, 1) * COURSE_HEIGHT, per_course, measure)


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


def _with_gap_and_label(bricks: list[Brick], name: str) -> list[Brick]:
    """Leave a gap after a block's last brick, and label the first brick that its name fits on."""
    if bricks:
        bricks[-1] = replace(bricks[-1], width=max(bricks[-1].width - BLOCK_GAP, MIN_BRICK_WIDTH))
    name = name.partition("(")[0]
    for index, brick in enumerate(bricks):
        if brick.width > len(name) * LETTER_WIDTH + 8:
            bricks[index] = replace(brick, label=name)
            break
    return bricks
