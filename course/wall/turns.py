"""Convert between a transcript and the turns of a written conversation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from course.wall.blocks import CLOSING_KINDS, Block, Kind, Placement, Wall, current
from course.wall.meter import Extent, Load, find, pieces_of
from course.wall.prefix import Prefix
from course.wall.pricing import Price
from course.wall.tokens import count_tokens
from course.wall.transcript import Iteration, Need, Origin, Reply, Transcript

Role = Literal["system", "user", "assistant", "tool_use", "tool_result", "note"]
KIND_OF: dict[Role, Kind] = {
    "system": "instruction",
    "user": "user",
    "assistant": "assistant",
    "tool_use": "call",
    "tool_result": "result",
}
ROLE_OF = {kind: role for role, kind in KIND_OF.items()}
ROLES: tuple[Role, ...] = (*KIND_OF, "note")


@dataclass(frozen=True)
class Turn:
    role: Role
    text: str
    marks: tuple[Extent, ...] = ()
    """The stretches of the text that are needed."""
    tokens: int | None = None
    """The size that the author states, when the text only describes the real content."""
    missing: str = ""
    """What this decision required and did not have."""

    @property
    def pieces(self) -> list[tuple[str, Load]]:
        return pieces_of(self.text, self.marks)

    @property
    def decides(self) -> bool:
        return self.role in ("assistant", "tool_use")


def turn_of(block: Block, needs: Sequence[Need] = ()) -> Turn:
    text = block.title if block.kind == "call" and block.title else block.text
    marks = {extent for need in needs for extent in find(need, text)}
    return Turn(ROLE_OF.get(block.kind, "system"), text, tuple(sorted(marks)), block.stated_tokens)


def turns_of(transcript: Transcript) -> list[Turn]:
    needs: defaultdict[str, list[Need]] = defaultdict(list)
    for need in dict.fromkeys(n for it in transcript.iterations for n in it.needs or ()):
        needs[need.block].append(need)
    spoken = (
        block for block in current(transcript.blocks) if block.kind not in ("tool", *CLOSING_KINDS)
    )
    return [turn_of(block, needs[block.key]) for block in spoken]


def script(title: str, turns: Sequence[Turn], price: Price | None = None) -> Transcript:
    """Build the transcript of a written conversation.

    Each wall holds every earlier turn, and marked text is needed by every later decision.
    """
    spoken = [turn for turn in turns if turn.role != "note"]
    blocks = _blocks(spoken)
    placed = [
        Placement(block, "plain", block.stated_tokens or count_tokens(block.text), "as scripted")
        for block in blocks
    ]
    labelled = any(turn.marks or turn.missing for turn in spoken)
    iterations = []
    for start, end in decisions(spoken):
        wall = Wall(Prefix(placed, start))
        written = sum(placement.tokens for placement in placed[start:end])
        needs = _needs(spoken[:start], blocks) + tuple(
            Need(turn.missing, "") for turn in spoken[start:end] if turn.missing
        )
        cost = price.of(wall.tokens, written) if price else None
        iterations.append(
            Iteration(
                wall,
                needs=needs if labelled else None,
                reply=Reply(cost=cost),
                decision=tuple(block.id for block in blocks[start:end]),
            )
        )
    return Transcript(title, Origin("scripted"), tuple(blocks), tuple(iterations))


def decisions(turns: Sequence[Turn]) -> list[tuple[int, int]]:
    """Return each decision's start and end index. It is a message, calls, or both in turn."""
    found: list[tuple[int, int]] = []
    for index, turn in enumerate(turns):
        if turn.role == "tool_use" and found and found[-1][1] == index:
            found[-1] = (found[-1][0], index + 1)
        elif turn.decides:
            found.append((index, index + 1))
    return found


def _blocks(turns: Sequence[Turn]) -> list[Block]:
    blocks: list[Block] = []
    unanswered: list[Block] = []
    for number, turn in enumerate(turns, 1):
        kind, tool, parent = KIND_OF[turn.role], "", ""
        title = "Instruction" if kind == "instruction" else kind.capitalize()
        if kind == "call":
            tool, title = turn.text.partition("(")[0].strip(), turn.text
        elif kind == "result" and unanswered:
            call = unanswered.pop(0)
            tool, parent, title = call.tool, call.id, f"Result of {call.tool}"
        block = Block(
            f"turn-{number}",
            kind,
            turn.text,
            title=title,
            tool=tool,
            parent=parent,
            stated_tokens=turn.tokens,
        )
        blocks.append(block)
        if kind == "call":
            unanswered.append(block)
    return blocks


def _needs(turns: Sequence[Turn], blocks: Sequence[Block]) -> tuple[Need, ...]:
    return tuple(
        Need(turn.text[start:end], block.id, (turn.text[start:end],), after=turn.text[:start])
        for turn, block in zip(turns, blocks, strict=False)
        for start, end in turn.marks
    )
