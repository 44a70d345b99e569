"""Claude Code's sessions, and the `stream-json` output that it and its SDK write."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from course.wall.blocks import Placement
from course.wall.formats import content
from course.wall.formats.builder import REWOUND, Builder
from course.wall.formats.messages import anthropic
from course.wall.formats.parts import COPY, NOT_SENT, UNKNOWN
from course.wall.formats.records import numbered, skip_record
from course.wall.formats.values import get, get_list, get_text
from course.wall.wire import Json

CLEARED = "[Old tool result content cleared]"
BOOKKEEPING = frozenset({
    "summary", "file-history-snapshot", "queue-operation", "progress", "system", "result",
    "custom-title", "ai-title", "last-prompt", "permission-mode", "stream_event",
})  # fmt: skip


def recognise(records: list[Any]) -> str:
    return "claude-code" if any(map(_is_message, records)) else ""


def read(records: list[Any]) -> Iterator[Builder]:
    for agent, own in _by_agent(records).items():
        session = _Session(Builder(subagent=agent))
        for record, place in numbered(_with_whole_replies(own), "Record"):
            if session.is_left_by(record):
                yield session.log
                session = _Session(Builder(subagent=agent))
            with place:
                session.read(record)
        yield session.log


def _is_message(record: Any) -> bool:
    return get(record, "type") in ("user", "assistant") and bool(get(record, "message.role"))


def _by_agent(records: list[Any]) -> dict[str, list[Any]]:
    """Sort the records by the agent whose conversation they are. The main one has no name."""
    agents: dict[str, list[Any]] = {"": []}
    agent_of: dict[str, str] = {}
    for record in records:
        agent = get_text(record, "parent_tool_use_id")
        if _is_message(get(record, "data.message")):
            agent = get_text(record, "data.agentId", "parentToolUseID") or "1"
            prompt, record = get(record, "data.prompt"), get(record, "data.message")
            if agent not in agents and prompt and record["type"] == "assistant":
                agents[agent] = [{"type": "user", "message": {"role": "user", "content": prompt}}]
        elif get(record, "isSidechain"):
            inherited = agent_of.get(get_text(record, "parentUuid"), str(len(agents)))
            agent = get_text(record, "agentId") or inherited
            agent_of[get_text(record, "uuid") or agent] = agent
        agents.setdefault(agent, []).append(record)
    return agents


def _with_whole_replies(records: list[Any]) -> list[Any]:
    """Join each reply's lines, which results may come between. The last has the final usage."""
    whole: list[Any] = []
    replies: dict[str, Json] = {}
    seen: set[str] = set()
    for record in records:
        uuid, id = get_text(record, "uuid"), get_text(record, "message.id")
        if uuid and uuid in seen:  # A resumed session repeats its history.
            whole.append({"type": "repeated"})
        elif not (id and _is_message(record)):
            whole.append(record)
        elif reply := replies.get(id):
            parts = reply["message"]["content"] + get_list(record, "message.content")
            reply["message"] |= record["message"] | {"content": parts}
            reply["later_uuids"].append(uuid)
        else:
            message = record["message"] | {"content": get_list(record, "message.content")}
            whole.append(replies.setdefault(id, record | {"message": message, "later_uuids": []}))
        seen.add(uuid)
    return whole


@dataclass(frozen=True, slots=True)
class _Position:
    """Where a record left the conversation."""

    wall: Sequence[Placement]
    starts_at: int
    prompt: str
    """The id of the person's latest message."""


class _Session:
    def __init__(self, log: Builder) -> None:
        self.log = log
        self._positions: dict[str, _Position] = {}
        self._prompt = ""
        self._preserved: Sequence[Placement] = ()

    def is_left_by(self, record: Any) -> bool:
        """Whether this begins another conversation, as after `/clear`, or in joined files."""
        is_root = _is_prompt(record) and record.get("parentUuid", "") is None
        return is_root and self.log.model_calls > 0

    def read(self, record: Any) -> None:
        if _is_prompt(record):
            parent = self._positions.get(get_text(record, "parentUuid"))
            if parent and parent.prompt != self._prompt:
                self.log.rebuild(parent.wall, REWOUND)
            self._prompt = get_text(record, "uuid")
        starts_at = len(self.log.wall)
        if _is_message(record):
            self._read_message(record)
        else:
            self._read_other(record)
        position = _Position(self.log.wall, starts_at, self._prompt)
        for uuid in (get_text(record, "uuid"), *get_list(record, "later_uuids")):
            if uuid and isinstance(uuid, str):
                self._positions[uuid] = position

    def _read_message(self, record: Json) -> None:
        message = record["message"]
        if message.get("model") == "<synthetic>":
            self.log.skip("reply that Claude Code wrote itself", "no model made it")
        elif record.get("isCompactSummary"):
            self.log.add_parts(content.summary(message.get("content")))
            self.log.compact([*self.log.wall[-1:], *self._preserved])
        else:
            self.log.add(*anthropic.read(message))

    def _read_other(self, record: Any) -> None:
        kind = get_text(record, "subtype", "attachment.type", "type")
        if kind == "compact_boundary":
            self._preserved = self._segment(get(record, "compactMetadata.preservedSegment"))
            self.log.compact(self._preserved)
            self._positions.clear()  # What follows may name a preserved record as its parent.
        elif kind == "microcompact_boundary":
            ids = get_list(record, "microcompactMetadata.compactedToolIds")
            self.log.clear_results(set(map(str, ids)), CLEARED)
        elif kind == "queued_command":
            self.log.add_parts(content.words("user", get(record, "attachment.prompt")))
        elif get(record, "attachment"):
            self.log.skip(f"{kind} attachment", "Claude Code may have sent it in other words")
        elif kind == "repeated":
            skip_record(self.log, record, COPY)
        else:
            is_known = get_text(record, "type") in BOOKKEEPING
            skip_record(self.log, record, NOT_SENT if is_known else UNKNOWN)

    def _segment(self, ends: Any) -> Sequence[Placement]:
        head, tail = (self._positions.get(get_text(ends, key)) for key in ("headUuid", "tailUuid"))
        return tail.wall[head.starts_at :] if head and tail else ()


def _is_prompt(record: Any) -> bool:
    """Whether the person wrote this, rather than a tool or the program."""
    if not _is_message(record) or record["type"] != "user":
        return False
    has_result = any(get(p, "type") == "tool_result" for p in get_list(record, "message.content"))
    return not (has_result or record.get("isMeta") or record.get("isCompactSummary"))
