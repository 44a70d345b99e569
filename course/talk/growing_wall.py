"""The wall beside a conversation's slide, which gains a block with each turn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from course.cockpit.picture import COURSE_HEIGHT, COURSES, Brick, draw
from course.markup.lesson import Conversation
from course.markup.slides import Slide
from course.wall.meter import Measure, measure
from course.wall.turns import Turn, script

ROW_HEIGHT = 30
MORTAR = 3
LETTER_WIDTH = 11
ROLE_NAMES = {"tool_use": "tool call", "tool_result": "result"}


@dataclass(frozen=True)
class GrowingBlock:
    bricks: list[Brick]
    step: int
    """The step that adds it, or 0 if an earlier slide did."""


@dataclass(frozen=True)
class Tally:
    """What the wall holds at one step."""

    step: int
    measure: Measure
    missing: str


@dataclass(frozen=True)
class GrowingWall:
    blocks: list[GrowingBlock]
    tallies: list[Tally]
    is_scaled_down: bool
    """Whether it leaves much of its frame empty, to share a scale with a larger wall."""
    height: int = COURSES * ROW_HEIGHT
    brick_height: int = ROW_HEIGHT - MORTAR


def final_measure(conversation: Conversation) -> Measure:
    """Measure the wall that holds every turn, which is the wall of one more decision."""
    transcript = script("", (*conversation.turns, Turn("assistant", "")))
    return replace(measure(transcript, transcript.iterations[-1]), missing=())


def growing_walls(slides: list[Slide], final: Measure, scale: int) -> Iterator[GrowingWall]:
    """The wall for each slide of one conversation. It fills its frame at `scale` tokens."""
    turns = {n.spoken: n.turn for slide in slides for n in slide.turns if n.turn.role != "note"}
    bricks = {
        number: _restyled(list(own), turns[number], final.blocks[number - 1].placement.tokens)
        for number, own in groupby(draw(final, scale).bricks, key=lambda brick: brick.block)
    }
    for slide in slides:
        added_at = {
            n.spoken: step for step, n in slide.turns_by_step[::-1] if n.turn.role != "note"
        }
        spoken = slide.turns[-1].spoken if slide.turns else 0
        blocks = [GrowingBlock(own, added_at.get(n, 0)) for n, own in bricks.items() if n <= spoken]
        tallies = [
            Tally(
                step,
                replace(final, blocks=final.blocks[: numbered.spoken]),
                turns[numbered.spoken].missing if numbered.spoken else "",
            )
            for step, numbered in slide.turns_by_step
        ]
        yield GrowingWall(blocks, tallies, is_scaled_down=final.tokens < 0.7 * scale)


def _restyled(bricks: list[Brick], turn: Turn, tokens: int) -> list[Brick]:
    """Move a block's bricks to the slide's taller rows, and label the widest if there is room."""
    widest = max(bricks, key=lambda brick: round(brick.width))
    role = ROLE_NAMES.get(turn.role, turn.role)
    labels = (f"{role}, {tokens:,} tokens", role)
    label = next((text for text in labels if (len(text) + 1) * LETTER_WIDTH < widest.width), "")
    return [
        replace(
            brick, y=brick.y / COURSE_HEIGHT * ROW_HEIGHT, label=label if brick is widest else ""
        )
        for brick in bricks
    ]
