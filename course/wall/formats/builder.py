"""Collects a log's entries, in order, into a transcript."""

from dataclasses import dataclass, field

from course.lib.errors import BadInputError
from course.lib.textfiles import replace_surrogates
from course.wall.blocks import Block, Kind, Placement, Wall
from course.wall.prefix import Prefix
from course.wall.tokens import count_tokens
from course.wall.transcript import Iteration, Origin, Reply, Transcript

MAX_BLOCKS = 6000
TITLES = {"instruction": "Instruction", "user": "User", "assistant": "Assistant"}


@dataclass
class _Decision:
    starts_at: int
    blocks: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)


@dataclass
class Builder:
    """Builds a transcript. Logs do not record trimming, so each wall holds all earlier blocks."""

    model: str = ""
    _placed: list[Placement] = field(default_factory=list)
    _decisions: list[_Decision] = field(default_factory=list)
    _deciding: bool = False
    _unanswered: dict[str, list[Block]] = field(default_factory=dict)

    def add_message(self, kind: Kind, text: str) -> None:
        if kind != "assistant":
            self.end_decision()
        if text:
            self._add(kind, text, TITLES[kind])

    def add_tool(self, name: str, definition: str) -> None:
        self._add("tool", definition, f"Tool {name}", tool=name)

    def add_reasoning(self, text: str) -> None:
        self._open_decision().reasoning += filter(None, [replace_surrogates(text)])

    def add_call(self, name: str, arguments: str, call_id: str) -> None:
        block = self._add(
            "call", arguments, f"{name}({arguments[:2000]})", tool=name, call_id=call_id
        )
        self._unanswered.setdefault(call_id, []).append(block)

    def add_result(self, text: str, call_id: str) -> None:
        """Attach a result to the nearest unanswered call with its id, since logs reuse ids."""
        self.end_decision()
        open_calls = self._unanswered.get(call_id, [])
        latest = self._decisions[-1].blocks if self._decisions else []
        call = next(
            (c for c in open_calls if c.id in latest), open_calls[-1] if open_calls else None
        )
        if call is None:
            self._add("result", text, "Result")
        else:
            open_calls.remove(call)
            self._add("result", text, f"Result of {call.tool}", tool=call.tool, parent=call.id)

    def end_decision(self) -> None:
        self._deciding = False

    def transcript(self, title: str, *, was_sent: bool = False) -> Transcript:
        """Return the finished transcript.

        `was_sent` means that the log is itself a request, so its end is a wall even with no reply.
        """
        if not self._placed:
            raise BadInputError("The log holds no messages.")
        iterations = [
            Iteration(
                Wall(Prefix(self._placed, decision.starts_at)),
                reply=Reply(reasoning="\n\n".join(decision.reasoning)),
                decision=tuple(decision.blocks),
            )
            for decision in self._decisions
        ]
        if not iterations or (was_sent and not self._deciding):
            iterations.append(Iteration(Wall(tuple(self._placed))))
        blocks = tuple(placement.block for placement in self._placed)
        origin = Origin("imported", replace_surrogates(self.model))
        return Transcript(replace_surrogates(title), origin, blocks, tuple(iterations))

    def _open_decision(self) -> _Decision:
        if not self._deciding:
            self._decisions.append(_Decision(len(self._placed)))
            self._deciding = True
        return self._decisions[-1]

    def _add(
        self, kind: Kind, text: str, title: str, tool: str = "", parent: str = "", call_id: str = ""
    ) -> Block:
        if len(self._placed) >= MAX_BLOCKS:
            raise BadInputError(f"The log has over {MAX_BLOCKS:,} parts. Cut it down to one run.")
        text, title, tool, call_id = map(replace_surrogates, (text, title, tool, call_id))
        id = f"{kind}-{len(self._placed) + 1}"
        block = Block(id, kind, text, title=title, tool=tool, parent=parent, call_id=call_id)
        if kind in ("assistant", "call"):
            self._open_decision().blocks.append(id)
        self._placed.append(Placement(block, "plain", count_tokens(text), "as logged"))
        return block
