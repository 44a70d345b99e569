"""Make a conversation's blocks, tie results to calls, and recognise a part that is sent again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from course.lib.errors import BadInputError
from course.lib.textfiles import replace_surrogates
from course.wall.blocks import Block, Kind, Placement
from course.wall.formats.parts import REPLY_KINDS, Part
from course.wall.tokens import count_tokens

MAX_BLOCKS = 200_000
TOO_MANY_BLOCKS = f"The log has over {MAX_BLOCKS:,} parts. Cut it down to one run."
TITLES = {"instruction": "Instruction", "user": "User", "assistant": "Assistant"}

Identity = tuple[str, str, str, str]
"""A part's kind, tool, text, and the id of its call."""


class OpenCalls:
    """The calls that a result may answer. Logs reuse call ids, and some have none."""

    def __init__(self) -> None:
        self._latest_reply: list[Block] = []
        self._by_id: dict[str, Block] = {}
        self._is_replying = False

    def see(self, block: Block) -> None:
        is_replying = block.kind in REPLY_KINDS
        if is_replying and not self._is_replying:
            self._latest_reply = []
        self._is_replying = is_replying
        if block.kind == "call":
            self._latest_reply.append(block)
            if block.call_id:
                self._by_id[block.call_id] = block

    def answered_by(self, result: Part) -> Block | None:
        for index, call in enumerate(self._latest_reply):
            if call.call_id and result.call_id:
                matches = call.call_id == result.call_id
            else:
                matches = result.tool in ("", call.tool)
            if matches:
                return self._latest_reply.pop(index)
        return self._by_id.get(result.call_id)


class BlockStore:
    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks: list[Block] = []
        self.texts: set[str] = set()
        self._calls = OpenCalls()
        self._latest: dict[Identity, Block] = {}
        self._call_with_id: dict[tuple[str, str], Block] = {}
        self._result_of: dict[str, Block] = {}
        for block in blocks:
            self._keep(block)

    def place_new(self, part: Part) -> Placement:
        """Make a block of a part that has just happened."""
        part = _encodable(part)
        call = self._calls.answered_by(part) if part.kind == "result" else None
        block = self._keep(self._block(part, call))
        self._calls.see(block)
        return _placement(block)

    def place_again(self, parts: Sequence[Part], wall: Sequence[Placement]) -> Iterator[Placement]:
        """Place the parts of a whole request, making blocks only of those not seen before."""
        parts = [_encodable(part) for part in parts]
        copies = _copies_to_reuse(parts, wall)
        self._calls, placed = OpenCalls(), set[str]()
        for part in parts:
            call = self._calls.answered_by(part) if part.kind == "result" else None
            if on_wall := copies.get(_identity(part, call)):
                placement = on_wall.pop()
            else:
                placement = self._place_changed(part, call, placed)
            placed.add(placement.block.key)
            self._calls.see(placement.block)
            yield placement

    def place_revised(self, block: Block, text: str) -> Placement:
        return _placement(self._keep(block.revised(len(self.blocks), text=text)))

    def _place_changed(self, part: Part, call: Block | None, placed: set[str]) -> Placement:
        """Place a part that was not on the last wall: it has returned, been edited, or is new."""
        earlier = self._latest.get(_identity(part, call))
        # People do say the same words twice, so only other kinds are taken to have returned.
        if earlier and earlier.key not in placed and part.kind != "user":
            return _placement(earlier)
        if part.kind == "call":
            same = self._call_with_id.get((part.tool, part.call_id))
            if same and same.key not in placed:  # Clients parse arguments and write them anew.
                return Placement(
                    same, "plain", count_tokens(part.text), "as sent", rewritten=part.text
                )
        if call and (whole := self._result_of.get(call.id)) and whole.key not in placed:
            return self.place_revised(whole, part.text)
        return _placement(self._keep(self._block(part, call)))

    def _block(self, part: Part, call: Block | None) -> Block:
        tool = call.tool if call else part.tool
        titles = TITLES | {
            "tool": f"Tool {tool}",
            "call": f"{tool}({part.text[:2000]})",
            "result": f"Result of {tool}" if tool else "Result",
        }
        return Block(
            f"{part.kind}-{len(self.blocks) + 1}",
            cast(Kind, part.kind),
            part.text,
            title=part.title or titles[part.kind],
            tool=tool,
            parent=call.id if call else "",
            call_id=part.call_id if part.kind == "call" else "",
        )

    def _keep(self, block: Block) -> Block:
        if len(self.blocks) >= MAX_BLOCKS:
            raise BadInputError(TOO_MANY_BLOCKS)
        self.blocks.append(block)
        self.texts.add(block.text)
        self._latest[_identity_of_block(block, block.text)] = block
        if block.call_id:
            self._call_with_id[block.tool, block.call_id] = block
        if block.parent:
            self._result_of.setdefault(block.parent, block)
        return block


def _copies_to_reuse(
    parts: Sequence[Part], wall: Sequence[Placement]
) -> dict[Identity, list[Placement]]:
    """Index a wall, last placement first. Of equal parts, a trimmed history keeps the latest."""
    wanted = Counter(_identity(part, None) for part in parts)
    copies = defaultdict[Identity, list[Placement]](list)
    for placement in reversed(list(wall)):
        identity = _identity_of_block(placement.block, placement.text)
        if placement.block.parent or len(copies[identity]) < wanted[identity]:
            copies[identity].append(placement)
    return copies


def _identity(part: Part, call: Block | None) -> Identity:
    if part.kind == "result":
        return part.kind, "", part.text, call.id if call else ""
    return part.kind, part.tool, part.text, part.call_id


def _identity_of_block(block: Block, text: str) -> Identity:
    if block.kind == "result":
        return block.kind, "", text, block.parent
    return block.kind, block.tool, text, block.call_id


def _placement(block: Block) -> Placement:
    reason = "changed by the agent" if block.supersedes else "as logged"
    return Placement(block, "plain", count_tokens(block.text), reason)


def _encodable(part: Part) -> Part:
    if part.text.isascii() and part.tool.isascii() and part.call_id.isascii():
        return part
    text, tool, call_id = map(replace_surrogates, (part.text, part.tool, part.call_id))
    return replace(part, text=text, tool=tool, call_id=call_id)
