"""What a block remembers of its message, and how a message's content reads as text."""

import json
from dataclasses import dataclass, field
from typing import Any

from course.lib.digests import digest
from course.wall.blocks import Block
from course.wall.wire import Json

TEXT_PARTS = ("text", "input_text", "output_text")
THINKING_PARTS = ("thinking", "redacted_thinking")

Path = tuple[str] | tuple[str, int]
"""A place in a message: one of its keys, or an item of the list at that key."""


@dataclass(frozen=True, eq=False)
class Source:
    """One message or tool definition, as it was handed in."""

    value: Json
    paths: frozenset[Path] = frozenset()
    """The places that belong to a block. The rest goes wherever any of its blocks goes."""
    reasoning: tuple[Json, ...] = ()
    """The reasoning items that came just before it. The Responses API wants them kept together."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MessageBlock(Block):
    source: Source = field(compare=False, repr=False)
    paths: tuple[Path, ...] = ()
    number: int = 0
    """Its place on a wall that no rule has changed."""


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(map(text_of, content))
    if not isinstance(content, dict):
        return "" if content is None else str(content)
    return text_of(content.get("text")) if is_text(content) else placeholder(content)


def is_text(part: Any) -> bool:
    return not isinstance(part, dict) or part.get("type") in TEXT_PARTS


def placeholder(part: Json) -> str:
    """The text that stands for an image or a file. Different ones get different texts."""
    return f"[{part.get('type', 'data')} {digest(json.dumps(part, default=repr), length=8)}]"
