"""Transcripts side by side, with their walls drawn to one scale."""

from collections.abc import Sequence
from dataclasses import dataclass

from course.cockpit.picture import Picture, draw, extent
from course.wall.meter import Measure, locate, measure
from course.wall.transcript import Iteration, Transcript
from course.wall.turns import Turn, turn_of

LINES_AROUND = 2


@dataclass(frozen=True)
class Side:
    title: str
    transcript: Transcript
    url: str
    subtitle: str = ""
    reading: Iteration | None = None
    """The iteration that the model is reading now, unless it would take running code to show it."""
    reading_for: int | None = None
    """How many seconds the model has been reading. None if it is not reading."""
    source: str = ""
    """A label to show in place of the transcript's own source."""


@dataclass(frozen=True)
class Step:
    agent: str
    tokens: int
    decided: list[Turn]
    purpose: str


@dataclass(frozen=True)
class Evidence:
    """The line that would have prevented a failure, among its neighbours on the wall."""

    label: str
    line: int
    lines: int
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class Column:
    side: Side
    picture: Picture | None

    @property
    def steps(self) -> list[Step]:
        transcript = self.side.transcript
        return [
            Step(
                iteration.agent,
                iteration.wall.tokens,
                [turn_of(b) for b in transcript.decided(iteration) if b.kind != "result"],
                iteration.purpose,
            )
            for iteration in transcript.iterations
        ]


def compare(sides: Sequence[Side]) -> list[Column]:
    measures = [_latest_wall(side) for side in sides]
    scale = max((extent(found) for found in measures if found), default=0)
    pictures = (draw(found, scale) if found else None for found in measures)
    return [Column(*pair) for pair in zip(sides, pictures, strict=True)]


def _latest_wall(side: Side) -> Measure | None:
    latest = side.reading or next(reversed(side.transcript.iterations), None)
    return measure(side.transcript, latest) if latest else None


def evidence_of(transcript: Transcript) -> Evidence | None:
    need = transcript.verdict.evidence if transcript.verdict else None
    if need is None or not transcript.iterations:
        return None
    wall = transcript.iterations[-1].wall
    offset = 0
    for placement in wall.placements:
        for start, end in locate(need, placement) if placement.block.key == need.block else ():
            above = wall.text[: offset + start].split("\n")
            below = wall.text[offset + end :].split("\n")
            return Evidence(
                label=need.label,
                line=len(above),
                lines=len(above) + len(below) - 1,
                before="\n".join(above[-1 - LINES_AROUND :]).lstrip(),
                quote=placement.text[start:end],
                after="\n".join(below[: 1 + LINES_AROUND]).rstrip(),
            )
        offset += len(placement.text) + len("\n\n")
    return None
