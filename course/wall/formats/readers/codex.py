"""Codex's rollouts: Responses items, among events for the screen and records of each compaction."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from course.lib.errors import BadInputError
from course.wall.blocks import Block
from course.wall.formats import content
from course.wall.formats.builder import COMPACTED, REWOUND, Builder
from course.wall.formats.messages.dialects import dialect_of, read_entry
from course.wall.formats.parts import NOT_SENT, SUMMARY, Part, parts_of, with_usage
from course.wall.formats.records import numbered, skip_record
from course.wall.formats.tools import read_tools
from course.wall.formats.usage import reported
from course.wall.formats.values import get, get_count, get_list, get_text
from course.wall.transcript import Reply

RECORD_TYPES = ("session_meta", "response_item")
CONTEXT = ("<environment_context>", "<user_instructions>", "<turn_aborted>", "# AGENTS.md")
"""Codex writes these as the user's messages, but they begin no turn."""
SCREEN_ONLY = (
    "This is the output of `codex exec --json`, which lacks what the model read. "
    "Use the run's rollout file, in ~/.codex/sessions."
)


def recognise(records: list[Any]) -> str:
    if any(get(record, "type") == "thread.started" for record in records[:3]):
        raise BadInputError(SCREEN_ONLY)
    is_rollout = any(get(r, "type") in RECORD_TYPES and "payload" in r for r in records)
    is_early = any(get(record, "record_type") == "state" for record in records[:3])
    return "codex" if is_rollout or is_early else ""


def read(records: list[Any]) -> Iterator[Builder]:
    rollout = _Rollout()
    for record, place in numbered(records, "Record"):
        if rollout.is_left_by(record):
            yield rollout.log
            rollout = _Rollout()
        with place:
            rollout.read(record)
    yield rollout.log


class _Rollout:
    def __init__(self) -> None:
        self.log = Builder()
        self._ids: set[str] = set()
        self._head: list[Part] = []
        self._total: Any = None
        self._early_usage: Reply | None = None
        """Some versions count a call's tokens before they record its items."""

    def is_left_by(self, record: Any) -> bool:
        is_meta = get(record, "type") == "session_meta"
        is_other = get_text(record, "payload.id") not in self._ids
        return is_meta and is_other and self.log.model_calls > 0

    def read(self, record: Any) -> None:
        kind, payload = get_text(record, "type"), get(record, "payload")
        if kind == "session_meta":
            self._begin(payload)
        elif kind == "response_item" or (payload is None and dialect_of(record)):
            self._add(payload or record)
        elif kind == "inter_agent_communication":
            sealed = [{"type": "encrypted_content"}] if get(payload, "encrypted_content") else []
            said = {"author": get(payload, "author"), "content": [get(payload, "content"), *sealed]}
            self._add({"type": "agent_message", **said})
        elif kind == "turn_context":
            self.log.model = get_text(payload, "model") or self.log.model
        elif kind == "compacted":
            self._compact(payload)
        elif kind == "event_msg":
            self._read_event(payload)
        elif instructions := get(record, "instructions"):  # The earliest rollouts begin so.
            self.log.add_parts(content.words("instruction", instructions))
        else:
            skip_record(self.log, record)

    def _begin(self, meta: Any) -> None:
        self._ids.add(get_text(meta, "id"))
        if get(meta, "source.subagent"):
            self.log.subagent = get_text(meta, "agent_nickname", "id")
        if instructions := get(meta, "base_instructions.text"):
            tools = read_tools(get(meta, "dynamic_tools"))
            self._head = [content.words("instruction", instructions), *tools]
            self.log.set_head(self._head)

    def _add(self, item: Any) -> None:
        messages, calls = read_entry(item), self.log.model_calls
        self.log.add(*with_usage(messages, self._early_usage or Reply()))
        if self.log.model_calls > calls or get(item, "role") == "user":
            self._early_usage = None

    def _read_event(self, event: Any) -> None:
        kind, total = get_text(event, "type"), get(event, "info.total_token_usage")
        if kind == "thread_rolled_back":
            self._roll_back(get_count(event, "num_turns") or 0)
        elif kind != "token_count":
            self.log.skip("event for the screen", NOT_SENT)
        elif total and total != self._total:
            self._total, usage = total, reported(get(event, "info.last_token_usage"))
            if self.log.awaits_usage:
                self.log.report(usage)
            else:
                self._early_usage = usage

    def _compact(self, record: Any) -> None:
        self._early_usage = None
        if replacement := get_list(record, "replacement_history"):
            items = (each for item in replacement for each in read_entry(item))
            history = [replace(part, compacts=False) for part in parts_of(items)]
            self.log.send(self._head + history, COMPACTED)
        else:
            self.log.compact([p for p in self.log.wall if _is_prompt(p.block)])
            self.log.add_parts(content.summary(get(record, "message")))

    def _roll_back(self, turns: int) -> None:
        wall = self.log.wall
        starts = [index for index, placement in enumerate(wall) if _is_prompt(placement.block)]
        if turns and starts:
            self.log.rebuild(wall[: starts[-turns:][0]], REWOUND)


def _is_prompt(block: Block) -> bool:
    return block.kind == "user" and block.title != SUMMARY and not block.text.startswith(CONTEXT)
