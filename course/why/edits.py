"""A fork's edits to a wall."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from course.agent.resend import REMOVED, with_text
from course.wall.blocks import Block, Placement, Wall
from course.wall.tokens import count_tokens


@dataclass(frozen=True)
class Edits:
    """Blocks are named by their place on the original wall."""

    removed: list[int] = field(default_factory=list)
    texts: dict[int, str] = field(default_factory=dict)
    added: str = ""
    """A message from the user, to go last."""

    def applied_to(self, wall: Wall) -> Wall:
        """Providers refuse half a pair, so a call takes its result and a result leaves a mark."""
        removed = set(self.removed)
        calls = self._calls_removed(wall)
        placements = []
        for place, placement in enumerate(wall.placements):
            block = placement.block
            if block.kind == "result" and block.parent in calls:
                continue
            if place not in removed:
                placements.append(_edited(placement, self.texts.get(place, placement.text)))
            elif block.kind == "result":
                placements.append(with_text(placement, REMOVED))
        if self.added:
            message = Block("added-by-the-fork", "user", self.added, title="Your message")
            placements.append(Placement(message, "plain", count_tokens(self.added), "added"))
        return Wall(tuple(placements))

    def described(self, wall: Wall) -> Iterator[str]:
        calls = self._calls_removed(wall)
        for place in sorted({*self.removed, *self.texts}):
            block = wall.placements[place].block
            verb = "Removed" if place in self.removed else "Edited"
            both = ", with its result" if block.key in calls else ""
            yield f"{verb}: {block.label[:90]} (block {place + 1}){both}."
        if self.added:
            yield f"Added last: “{self.added[:200]}”"

    def _calls_removed(self, wall: Wall) -> set[str]:
        blocks = (wall.placements[place].block for place in self.removed)
        return {block.key for block in blocks if block.kind == "call"}


def _edited(placement: Placement, text: str) -> Placement:
    if text == placement.text:
        return placement
    return replace(with_text(placement, text), reason="edited")
