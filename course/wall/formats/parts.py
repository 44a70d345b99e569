"""What every format is translated into: messages, made of parts that will become blocks."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal

from course.wall.blocks import Kind
from course.wall.transcript import Reply, Skipped

REPLY_KINDS = ("assistant", "call")
SUMMARY = "Summary"
"""The title of the text that a compaction left in place of the history."""

# Why something was skipped.
NOT_TEXT = "not text, so its tokens are not counted"
ENCRYPTED = "encrypted, so its tokens are not counted"
NOT_SENT = "no model read it"
NOT_HELD = "a model read it, but the log does not hold its words"
UNKNOWN = "not a kind that Leanwall reads"
COPY = "a copy of what another record holds"
ONLY_THE_FIRST = "only a call's first choice is read"
OFF_THE_WALL = "kept with its reply, but not counted on later walls"


@dataclass(frozen=True, slots=True)
class Part:
    """One piece of a message. Reasoning and skipped parts become no block."""

    kind: Kind | Literal["reasoning", "skipped"]
    text: str = ""
    _: KW_ONLY
    tool: str = ""
    call_id: str = ""
    title: str = ""
    skipped: tuple[Skipped, ...] = field(default=(), compare=False)
    """What the log has here that `text` does not."""
    compacts: bool = False
    """Whether the provider ignores the history before this part."""
    is_written: bool = False
    """Whether this is a call that the model wrote in its words, rather than a native one."""

    @property
    def is_block(self) -> bool:
        """An empty call or result is still a block, but empty words are not."""
        return self.kind in ("call", "result") or (bool(self.text) and self.kind != "reasoning")


@dataclass(frozen=True, slots=True)
class Message:
    parts: list[Part]
    is_reply: bool = False
    usage: Reply = field(default_factory=Reply)
    joins: bool = False
    """Whether this continues a reply directly before it, as Responses items do."""
    is_head: bool = False
    """Whether these instructions start the wall, in place of the last such message."""


def skip(what: str, reason: str) -> Part:
    return Part("skipped", skipped=(Skipped(what, reason),))


def parts_of(messages: Iterable[Message]) -> list[Part]:
    return [part for message in messages for part in message.parts]


def blocks_in(parts: Iterable[Part]) -> list[Part]:
    return [part for part in parts if part.is_block]


def with_usage(messages: list[Message], usage: Reply) -> list[Message]:
    """Give usage to the first reply among the messages, unless that has its own."""
    for index, message in enumerate(messages):
        if message.is_reply:
            first = message if message.usage.prompt_tokens else replace(message, usage=usage)
            return [*messages[:index], first, *messages[index + 1 :]]
    return messages
