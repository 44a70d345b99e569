"""Lay out the thought chain as a diagram.

Time runs to the right, and each type of thought has a lane. A line joins a thought to each earlier
thought that was on its wall.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from course.cognition.models import Type

MAX_THOUGHTS = 24
LEFT_MARGIN, WIDTH, LANE_HEIGHT = 150, 900, 40


class ThoughtLike(Protocol):
    """The fields that stored and recorded thoughts have in common."""

    id: int
    type: str
    strength: int
    prior_thoughts: list[int]
    cited_thoughts: list[int]


@dataclass(frozen=True)
class Node:
    thought: ThoughtLike
    x: float
    y: float

    @property
    def radius(self) -> int:
        return 11 + min(self.thought.strength, 5)


@dataclass(frozen=True)
class Drawing:
    lanes: list[tuple[str, float]]
    nodes: list[Node]
    lines: list[tuple[str, bool]]
    """Each line's SVG path, and whether the later thought cites the earlier one."""


def draw(thoughts: Sequence[ThoughtLike]) -> Drawing:
    shown = sorted(thoughts, key=lambda thought: thought.id)[-MAX_THOUGHTS:]
    heights = {kind: (lane + 0.6) * LANE_HEIGHT for lane, kind in enumerate(Type.values)}
    pitch = min((WIDTH - LEFT_MARGIN) / max(len(shown), 1), 90)
    nodes = {
        t.id: Node(t, LEFT_MARGIN + (n + 0.5) * pitch, heights[t.type]) for n, t in enumerate(shown)
    }
    lines = [
        (_path(nodes[id], node), id in node.thought.cited_thoughts)
        for node in nodes.values()
        for id in node.thought.prior_thoughts
        if id in nodes
    ]
    return Drawing([(kind.label, heights[kind]) for kind in Type], list(nodes.values()), lines)


def _path(start: Node, end: Node) -> str:
    bend = end.y - LANE_HEIGHT * 0.9 if start.y == end.y else end.y
    middle = start.x + (end.x - start.x) / (2 if start.y == end.y else 5)
    return f"M{start.x:.0f} {start.y:.0f}Q{middle:.0f} {bend:.0f} {end.x:.0f} {end.y:.0f}"
