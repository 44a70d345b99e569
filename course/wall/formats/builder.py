"""Collect one conversation into a transcript. Every reader drives this."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Self

from course.lib.errors import BadInputError
from course.lib.textfiles import replace_surrogates
from course.wall.blocks import Block, Omission, Placement, Wall
from course.wall.formats.block_store import BlockStore
from course.wall.formats.parts import REPLY_KINDS, Message, Part, blocks_in
from course.wall.prefix import Prefix, SharedList, shared_start
from course.wall.transcript import Iteration, Origin, Reply, Skipped, Transcript
from course.wall.wire import Protocol

# Why a block left the wall.
COMPACTED = "compacted"
REWOUND = "the conversation was rewound"
DROPPED = "dropped by the agent"

MAX_SKIPPED_KINDS = 100
MAX_REBUILT = 5_000_000
"""A short log can describe many long walls, so the blocks placed again are limited too."""


@dataclass
class _ModelCall:
    wall: Wall
    usage: Reply | None
    decision: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)


class Builder:
    """Holds the wall as it stands. `add` grows it, and `send` and `rebuild` replace it."""

    def __init__(self, name: str = "", *, model: str = "", subagent: str = "") -> None:
        self.name, self.model, self.subagent = name, model, subagent
        self._store = BlockStore()
        self._wall = SharedList()
        self._parts: list[Part] | None = []
        """What the wall was made from, or None since it was rearranged."""
        self._head: Sequence[Placement] = ()
        self._left: dict[str, Omission] = {}
        self._calls: list[_ModelCall] = []
        self._is_replying = False
        self._skipped: Counter[tuple[str, str]] = Counter()
        self._protocol: Protocol = "native"
        self._rebuilt = 0

    @classmethod
    def resume(cls, transcript: Transcript) -> Self:
        """Return a builder that knows a transcript's blocks, and stands at its last wall."""
        log = cls()
        log._store = BlockStore(transcript.blocks)
        log._skipped.update({(each.what, each.reason): each.count for each in transcript.skipped})
        for last in transcript.iterations[-1:]:
            log._wall, log._parts = SharedList(last.wall.placements), None
        return log

    @property
    def blocks(self) -> list[Block]:
        return self._store.blocks

    @property
    def wall(self) -> Prefix:
        """The wall as it stands. Later changes do not alter it."""
        return Prefix(self._wall, len(self._wall))

    @property
    def model_calls(self) -> int:
        return len(self._calls)

    @property
    def awaits_usage(self) -> bool:
        """Whether there is a latest call, and it has no reported input yet."""
        return any(not (call.usage and call.usage.prompt_tokens) for call in self._calls[-1:])

    def add(self, *messages: Message) -> None:
        """Put messages on the wall. A reply is a model call, made on the wall as it stands."""
        for message in messages:
            if message.is_head:
                self.set_head(message.parts)
                continue
            if message.is_reply:
                if not (message.joins and self._is_replying):
                    self._begin_call(message.usage)
                self._is_replying = True
            elif any(part.kind != "skipped" for part in message.parts):
                self._is_replying = False
            for part in message.parts:
                self._add(part, self._calls[-1] if message.is_reply else None)

    def add_parts(self, *parts: Part) -> None:
        """Put parts on the wall. None of them is a model call."""
        self.add(Message(list(parts)))

    def report(self, usage: Reply) -> None:
        """Give the latest call its usage, which also ends it."""
        self._calls[-1].usage, self._is_replying = usage, False

    def add_unanswered_call(self) -> None:
        """Record that the wall was sent, though the log has no reply to it."""
        self._begin_call(None)

    def send(self, parts: Sequence[Part], reason: str = DROPPED) -> None:
        """Make the wall exactly these parts. Those seen before keep their blocks."""
        blocks = blocks_in(parts)
        if self._parts and blocks[: len(self._parts)] == self._parts:
            self._is_replying = False
            self.add_parts(*_after(parts, len(blocks) - len(self._parts)))
            self._count(_skipped_in(parts), is_new=False)
            return
        placements = self._store.place_again(blocks, self._wall)
        wall: list[Placement] = []
        skipped: list[Skipped] = []
        for part in parts:
            skipped += part.skipped
            if part.is_block:
                known = len(self.blocks)
                if part.compacts:
                    wall, reason = _compacted(wall), COMPACTED
                wall.append(next(placements))
                self._count(skipped, is_new=len(self.blocks) > known)
                self._protocol = "text" if part.is_written else self._protocol
                skipped = []
        self._count(skipped, is_new=False)
        self.rebuild(wall, reason)
        self._parts = blocks

    def set_head(self, parts: Sequence[Part]) -> None:
        """Start the wall with these instructions and tools, in place of those last set."""
        blocks = blocks_in(parts)
        if [part.text for part in blocks] != [placement.text for placement in self._head]:
            self._count(_skipped_in(parts), is_new=False)
            earlier = {placement.block.id for placement in self._head}
            known = {placement.text: placement for placement in self._head}
            self._head = [known.get(p.text) or self._store.place_new(p) for p in blocks]
            rest = (placement for placement in self._wall if placement.block.id not in earlier)
            self.rebuild([*self._head, *rest], DROPPED)

    def compact(self, kept: Sequence[Placement] = ()) -> None:
        """Leave only the leading instructions and tools, and then `kept`."""
        self.rebuild([*takewhile(_is_standing, self._wall), *kept], COMPACTED)

    def clear_results(self, call_ids: Container[str], text: str) -> None:
        """Put `text` in place of the results of some calls."""
        calls = {p.block.id for p in self._wall if p.block.call_id in call_ids}
        wall = [
            self._store.place_revised(p.block, text) if p.block.parent in calls else p
            for p in self._wall
        ]
        self.rebuild(wall, COMPACTED)

    def rebuild(self, placements: Sequence[Placement], reason: str) -> None:
        """Replace the wall. `reason` is shown beside each block that leaves it."""
        self._is_replying, self._parts = False, None
        self._rebuilt += len(placements) + len(self._wall)
        if self._rebuilt > 2 * MAX_REBUILT:
            raise BadInputError("The log's walls are rebuilt too often. Cut it down to one run.")
        kept = shared_start(self._wall, placements)
        if kept == len(self._wall):
            self._wall += placements[kept:]
            return
        self._left |= {p.block.key: Omission(p.block, reason) for p in self._wall[kept:]}
        self._wall = SharedList(placements)

    def skip(self, what: str, reason: str, count: int = 1) -> None:
        kind = _label(what), reason
        if kind not in self._skipped and len(self._skipped) >= MAX_SKIPPED_KINDS:
            kind = "other kinds", "too many to name"
        self._skipped[kind] += count

    def skip_unseen(self, parts: Iterable[Part], what: str) -> None:
        """Name those parts, from a second record of the same run, whose text is in no block."""
        for part in parts:
            self._count(part.skipped, is_new=False)
            if part.is_block and not self.holds(part):
                self.skip(what, "on none of the recorded walls")

    def holds(self, part: Part) -> bool:
        return replace_surrogates(part.text) in self._store.texts

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(Skipped(*kind, count) for kind, count in self._skipped.items())

    def transcript(self, title: str) -> Transcript:
        if not self._calls:
            self.add_unanswered_call()
        models = Counter(call.usage.model for call in self._calls if call.usage)
        model = next((name for name, _ in models.most_common() if name), self.model)
        return Transcript(
            replace_surrogates(title),
            Origin("imported", _label(model)),
            tuple(self.blocks),
            tuple(map(self._iteration, self._calls)),
            skipped=self.skipped,
            subagent=_label(self.subagent),
        )

    def _iteration(self, call: _ModelCall) -> Iteration:
        reasoning = replace_surrogates("\n\n".join(filter(None, call.reasoning)))
        reply = call.usage and replace(call.usage, reasoning=reasoning, model="")
        return Iteration(
            call.wall, reply=reply, decision=tuple(call.decision), protocol=self._protocol
        )

    def _begin_call(self, usage: Reply | None) -> None:
        for placement in self._wall if self._left else ():
            self._left.pop(placement.block.key, None)
        self._calls.append(_ModelCall(Wall(self.wall, tuple(self._left.values())), usage))
        self._left = {}

    def _add(self, part: Part, call: _ModelCall | None) -> None:
        self._count(part.skipped, is_new=True)
        if call and part.kind == "reasoning":
            call.reasoning.append(part.text)
        if not part.is_block:
            return
        if part.compacts:
            self.rebuild(_compacted(self._wall), COMPACTED)
        placement = self._store.place_new(part)
        self._wall.append(placement)
        if self._parts is not None:
            self._parts.append(part)
        self._protocol = "text" if part.is_written else self._protocol
        if call and part.kind in REPLY_KINDS:
            call.decision.append(placement.block.id)

    def _count(self, skipped: Iterable[Skipped], *, is_new: bool) -> None:
        """Count what was skipped. Each request repeats the history, which is counted only once."""
        for each in skipped:
            if is_new or (_label(each.what), each.reason) not in self._skipped:
                self.skip(each.what, each.reason, each.count)


def _compacted(wall: list[Placement]) -> list[Placement]:
    """Return what stays before a compaction. With no replies there, the rest is already gone."""
    if not any(placement.block.kind in REPLY_KINDS for placement in wall):
        return wall
    return list(filter(_is_standing, wall))


def _skipped_in(parts: Iterable[Part]) -> list[Skipped]:
    return [each for part in parts if part.skipped for each in part.skipped]


def _is_standing(placement: Placement) -> bool:
    return placement.block.kind in ("instruction", "tool")


def _after(parts: Sequence[Part], new_blocks: int) -> Sequence[Part]:
    """Return the end of `parts` that holds only its last `new_blocks` blocks."""
    start = len(parts)
    while new_blocks or not parts[start - 1].is_block:
        start -= 1
        new_blocks -= parts[start].is_block
    return parts[start:]


def _label(text: str) -> str:
    """Make a name from a log fit to print on one line."""
    return "".join(letter if letter.isprintable() else " " for letter in text[:100])
