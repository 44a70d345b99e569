"""The lines that a search may remove from a wall, and the wall without some of them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from course.agent.decisions import object_in
from course.agent.resend import NO_RESULT, REMOVED, SIGNATURE, with_text
from course.wall.blocks import Placement, Wall
from course.wall.meter import Extent

LONGEST_LINE = 300
LINE = re.compile(r"[^\n]+\n*")
ESCAPED_LINE = re.compile(r"(?:[^\\]|\\[^n])*+(?:\\n|\Z)")
BREAK = re.compile(r"[.!?] +|[}\]], ?|(?<!\\)\\n")
"""Where a longer line is split: after a sentence, a JSON item or an escaped line break."""
STRING = re.compile(r'"(?P<text>(?:[^"\\]|\\.)*+)"(?P<is_key>\s*:)?')


@dataclass(frozen=True)
class Line:
    placement: Placement
    place: int
    """Where its block is on the wall."""
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.placement.text[self.start : self.end]


def lines_of(wall: Wall) -> list[Line]:
    """All that may be removed, in order.

    Cues and the names and schemas of tools stay, as does the first sentence of a one-line task.
    Without those any decision would change, and that would explain nothing.
    """
    lines = [
        Line(placement, place, *extent)
        for place, placement in enumerate(wall.placements)
        for extent in _extents(placement)
    ]
    from_user = [n for n, line in enumerate(lines) if line.placement.block.kind == "user"]
    if len(from_user) == 1:
        task = lines[number := from_user[0]]
        _, *rest = _pieces(task.placement.text, task.start, task.end, longest=0)
        lines[number : number + 1] = (replace(task, start=start, end=end) for start, end in rest)
    return lines


def without(wall: Wall, lines: Iterable[Line]) -> Wall:
    """Remove lines from the wall that they came from, or from a later one with the same blocks."""
    cuts: defaultdict[tuple[str, bool, str], list[Extent]] = defaultdict(list)
    for line in lines:
        cuts[_identity(line.placement)].append((line.start, line.end))
    placements = []
    for placement in wall.placements:
        if not (extents := cuts.get(_identity(placement))):
            placements.append(placement)
        elif (text := _cut(placement.text, extents)).strip():
            placements.append(with_text(placement, text))
        elif placement.block.kind in ("user", "result", "call"):  # The turns must still alternate.
            placements.append(with_text(placement, REMOVED))
    return Wall(tuple(placements))


def _identity(placement: Placement) -> tuple[str, bool, str]:
    return placement.block.key, placement.repeated, placement.text


def _cut(text: str, extents: list[Extent]) -> str:
    kept, done = [], 0
    for start, end in sorted(extents):
        kept.append(text[done:start])
        done = end
    return "".join(kept) + text[done:]


def _extents(placement: Placement) -> Iterator[Extent]:
    kind, text = placement.block.kind, placement.text
    if kind == "cue" or text in (NO_RESULT, REMOVED):
        return
    found: Iterator[re.Match[str]]
    if kind in ("tool", "call") and object_in(text) is not None:
        strings = _strings(text, only_descriptions=kind == "tool")
        found = (line for string in strings for line in ESCAPED_LINE.finditer(text, *string))
    else:
        signature = SIGNATURE.fullmatch(text) if kind == "tool" else None
        found = LINE.finditer(text, signature.start("description") if signature else 0)
    for line in found:
        if line[0].replace("\\n", "").strip():
            yield from _pieces(text, *line.span())


def _strings(text: str, *, only_descriptions: bool) -> Iterator[Extent]:
    """The insides of a definition's descriptions or a call's arguments. The JSON stays valid."""
    key = ""
    for string in STRING.finditer(text):
        if string["is_key"]:
            key = string["text"]
        elif key == "description" if only_descriptions else key != "tool":
            yield string.span("text")


def _pieces(text: str, start: int, end: int, longest: int = LONGEST_LINE) -> Iterator[Extent]:
    if end - start > longest:
        for found in BREAK.finditer(text, start, end):
            if text[found.end() : min(found.end() + 3, end)].strip():
                yield start, found.end()
                start = found.end()
    yield start, end
