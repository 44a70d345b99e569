"""The material a wall is built from, and the wall itself."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

Kind = Literal[
    "instruction", "tool", "document", "fragment", "user", "assistant", "call", "result",
    "advice", "cue",
]  # fmt: skip
Rendering = Literal["plain", "enhanced", "brief", "summary", "masked"]
Status = Literal["", "refused", "malformed"]

CLOSING_KINDS = ("advice", "cue")
"""The kinds that are written for one wall, and stand last on it."""
SECTIONS = ("instructions", "tools", "documents", "fragments", "history")
SECTION_OF: dict[Kind, str] = {
    "instruction": "instructions",
    "advice": "instructions",
    "cue": "instructions",
    "tool": "tools",
    "document": "documents",
    "fragment": "fragments",
    "user": "history",
    "assistant": "history",
    "call": "history",
    "result": "history",
}
CUT_MARK = " […]"


@dataclass(frozen=True, slots=True)
class Block:
    """One piece of material, in every rendering it offers. `text` is the plain one.

    `advice` and a `cue` stand last on the wall. One says how to act, and one names the next step.
    """

    id: str
    kind: Kind
    text: str
    _: KW_ONLY
    title: str = ""
    enhanced: str | None = None
    brief: str | None = None
    summary: str | None = None
    parent: str = ""
    """The id of a chapter's document, or of a result's call."""
    tool: str = ""
    """The tool that a definition, call or result belongs to."""
    call_id: str = ""
    """The provider's own id for a call."""
    agent: str = ""
    """The one agent that may see this block. Empty for all of them."""
    stated_tokens: int | None = None
    """The true size of the plain rendering, where `text` only describes it."""
    status: Status = ""
    """Set on a result that says why its call did nothing."""
    supersedes: tuple[str, ...] = ()
    """The keys of earlier blocks that this one replaces. It stands where the first one stood."""
    provider_fields: str = ""
    """What the provider needs back with this decision, such as a signature, as JSON."""

    def __post_init__(self) -> None:
        if self.kind not in SECTION_OF:
            raise ValueError(f'Block "{self.id}": kind must be one of {", ".join(SECTION_OF)}.')

    @property
    def key(self) -> str:
        """What policies, needs and children call it: a revision answers to its original's id."""
        return self.supersedes[0] if len(self.supersedes) == 1 else self.id

    @property
    def label(self) -> str:
        return self.title or self.tool or self.key

    def revised(self, number: int, **changes: Any) -> Self:
        """A changed copy that supersedes this block. `number` makes its id unique."""
        return replace(self, id=f"{self.key}@{number}", supersedes=(self.key,), **changes)

    def rendered(self, rendering: Rendering) -> str:
        if rendering == "plain":
            return self.text
        if rendering == "masked":
            return f"[{self.key} is masked]"
        text: str | None = getattr(self, rendering)
        if text is None:
            raise ValueError(f'Block "{self.id}" has no {rendering} rendering.')
        return text


def current(blocks: Iterable[Block]) -> list[Block]:
    """History only grows. This is what stands of it, once superseded blocks are replaced."""
    standing: list[Block] = []
    for block in blocks:
        if not block.supersedes:
            standing.append(block)
            continue
        replaced = [old.key in block.supersedes for old in standing]
        place = replaced.index(True) if any(replaced) else len(standing)
        standing = [old for old in standing if old.key not in block.supersedes]
        standing.insert(place, block)
    return standing


@dataclass(frozen=True, slots=True)
class Placement:
    """A block on a wall, and why it stands there in that form."""

    block: Block
    rendering: Rendering
    tokens: int
    reason: str = ""
    cut: int | None = None
    """How many characters are kept, if it was truncated."""
    repeated: bool = False

    @property
    def text(self) -> str:
        text = self.block.rendered(self.rendering)
        return text if self.cut is None else text[: self.cut] + CUT_MARK


@dataclass(frozen=True, slots=True)
class Omission:
    block: Block
    reason: str


@dataclass(frozen=True)
class Wall:
    """Exactly what a model is handed on one call."""

    placements: Sequence[Placement]
    left_out: tuple[Omission, ...] = ()
    wants_summaries: tuple[str, ...] = ()
    """Documents the policy would have summarised, had it been handed a summary."""

    @cached_property
    def tokens(self) -> int:
        return sum(placement.tokens for placement in self.placements)

    @property
    def closing(self) -> list[Block]:
        return [p.block for p in self.placements if p.block.kind in CLOSING_KINDS]

    @property
    def tokens_by_section(self) -> dict[str, int]:
        totals = dict.fromkeys(SECTIONS, 0)
        for placement in self.placements:
            totals[SECTION_OF[placement.block.kind]] += placement.tokens
        return totals

    @property
    def text(self) -> str:
        return "\n\n".join(placement.text for placement in self.placements)
