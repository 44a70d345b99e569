"""Everything the cockpit shows of one transcript, at one iteration."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from course.cockpit.picture import Picture, draw
from course.lib.fields import typed_number
from course.wall import meter
from course.wall.blocks import Block
from course.wall.transcript import Iteration, Transcript
from course.wall.turns import Turn, turn_of

CHART_WIDTH, CHART_HEIGHT = 400, 96
MOST_BARS = 100
LONGEST_INLINE, MOST_INLINE = 20_000, 150_000
"""Characters of one block, and of them all, that a page holds. The rest are fetched when opened."""


@dataclass(frozen=True)
class Bar:
    number: int
    tokens: int
    reread: int
    x: float
    width: float
    top: float
    reread_top: float

    @property
    def middle(self) -> float:
        return self.x + self.width / 2

    @property
    def new_height(self) -> float:
        return self.reread_top - self.top

    @property
    def reread_height(self) -> float:
        return CHART_HEIGHT - self.reread_top


@dataclass(frozen=True)
class Instruments:
    transcript: Transcript
    number: int
    scale: int = 0
    """Draw walls as if the largest had at least this many tokens."""
    can_fetch: bool = False
    """Whether the transcript has an address that long texts can be fetched from."""

    @classmethod
    def at(cls, transcript: Transcript, asked: str | None) -> "Instruments":
        """Opens on the first iteration of a script, and the deciding one of a run."""
        last = len(transcript.iterations)
        default = last if transcript.verdict else 1
        number = typed_number(asked)
        return cls(transcript, min(max(default if number is None else number, 1), last))

    @property
    def iteration(self) -> Iteration:
        return self.transcript.iterations[self.number - 1]

    @cached_property
    def measure(self) -> meter.Measure:
        return meter.measure(self.transcript, self.iteration)

    @cached_property
    def picture(self) -> Picture:
        return draw(self.measure, self._largest, full_height=True)

    @cached_property
    def change(self) -> meter.Change:
        before = self.transcript.iterations[self.number - 2].wall if self.number > 1 else None
        return meter.change(before, self.iteration.wall)

    @cached_property
    def decision(self) -> list[Turn]:
        made = (block for block in self.transcript.blocks if block.id in self.iteration.decision)
        turns = [self._turn(block) for block in made]
        words = self.iteration.reply.text if self.iteration.reply else ""
        return turns or ([Turn("assistant", words)] if words else [])

    @cached_property
    def results(self) -> list[Turn]:
        decided = self.transcript.decided(self.iteration)
        return [self._turn(block) for block in decided if block.kind == "result"]

    @cached_property
    def blocks(self) -> list[tuple[meter.MeteredBlock, bool]]:
        """Each block on the wall, and whether its text is left out of the page."""
        room, found = MOST_INLINE, []
        for block in self.measure.blocks:
            is_folded = self.can_fetch and len(block.placement.text) > min(room, LONGEST_INLINE)
            room -= 0 if is_folded else len(block.placement.text)
            found.append((block, is_folded))
        return found

    @property
    def is_request_folded(self) -> bool:
        return any(is_folded for _, is_folded in self.blocks)

    @property
    def request_json(self) -> str:
        return json.dumps(self.iteration.request.to_json(), indent=2, ensure_ascii=False)

    @property
    def reply_json(self) -> str:
        raw = self.iteration.reply.raw if self.iteration.reply else None
        return json.dumps(raw, indent=2, ensure_ascii=False) if raw else ""

    @property
    def has_stated_sizes(self) -> bool:
        return any(block.stated_tokens for block in self.transcript.blocks)

    @cached_property
    def reread(self) -> list[int]:
        return meter.reread(self.transcript)

    @property
    def total_reread(self) -> int:
        return sum(self.reread)

    @cached_property
    def bars(self) -> list[Bar]:
        """One an iteration; of a long log, an even sample and the one in view."""
        iterations = self.transcript.iterations
        stride = -(-len(iterations) // MOST_BARS)
        shown = sorted({*range(0, len(iterations), stride), self.number - 1})
        pitch = min(CHART_WIDTH / len(shown), 80)
        height_of_a_token = (CHART_HEIGHT - 14) / max(self._largest, 1)
        return [
            Bar(
                number=index + 1,
                tokens=iterations[index].wall.tokens,
                reread=self.reread[index],
                x=(place + 0.1) * pitch,
                width=0.8 * pitch,
                top=CHART_HEIGHT - max(iterations[index].wall.tokens * height_of_a_token, 1),
                reread_top=CHART_HEIGHT - self.reread[index] * height_of_a_token,
            )
            for place, index in enumerate(shown)
        ]

    def _turn(self, block: Block) -> Turn:
        turn = turn_of(block)
        if not self.can_fetch or len(turn.text) <= LONGEST_INLINE:
            return turn
        more = f"… [{len(turn.text) - LONGEST_INLINE:,} more characters are in the export]"
        return replace(turn, text=turn.text[:LONGEST_INLINE] + more)

    @cached_property
    def _largest(self) -> int:
        return max(self.scale, *(iteration.wall.tokens for iteration in self.transcript.iterations))
