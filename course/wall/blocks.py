"""The material a wall is built from, and the wall itself."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Literal

Kind = Literal[
    "instruction", "tool", "document", "fragment", "user", "assistant", "call", "result", "cue"
]
Rendering = Literal["plain", "enhanced", "brief", "summary", "masked"]

SECTIONS = ("instructions", "tools", "documents", "fragments", "history")
SECTION_OF: dict[Kind, str] = {
    "instruction": "instructions",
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

    A `cue` is an instruction that stands last on the wall, to name the next step.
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

    def __post_init__(self) -> None:
        if self.kind not in SECTION_OF:
            raise ValueError(f'Block "{self.id}": kind must be one of {", ".join(SECTION_OF)}.')

    @property
    def label(self) -> str:
        return self.title or self.tool or self.id

    def rendered(self, rendering: Rendering) -> str:
        if rendering == "plain":
            return self.text
        if rendering == "masked":
            return f"[{self.id} is masked]"
        text: str | None = getattr(self, rendering)
        if text is None:
            raise ValueError(f'Block "{self.id}" has no {rendering} rendering.')
        return text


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
    def tokens_by_section(self) -> dict[str, int]:
        totals = dict.fromkeys(SECTIONS, 0)
        for placement in self.placements:
            totals[SECTION_OF[placement.block.kind]] += placement.tokens
        return totals

    @property
    def text(self) -> str:
        return "\n\n".join(placement.text for placement in self.placements)
