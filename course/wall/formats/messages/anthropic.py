"""Anthropic messages, whose calls and results are parts of the content."""

from dataclasses import replace

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import Message, Part
from course.wall.formats.values import get, get_text
from course.wall.wire import Json

NAME = "anthropic"
PART_TYPES = ("tool_use", "tool_result", "thinking", "compaction")


def recognises(entry: Json) -> bool:
    types = (get_text(item, "type") for item in chat.items_of(entry))
    return "role" in entry and (
        "stop_reason" in entry or any(t.endswith(PART_TYPES) for t in types)
    )


def read(entry: Json) -> list[Message]:
    return chat.read(entry, read_part)


def read_part(part: Json) -> list[Part] | None:
    kind = get_text(part, "type")
    if kind.endswith("tool_use"):
        call_id = get_text(part, "id")
        call = content.call(get_text(part, "name"), get(part, "input", "arguments") or {}, call_id)
        # Inspect keeps a server tool's result inside its call.
        outcome = [part[key] for key in ("result", "error") if part.get(key)]
        return [call, content.result(outcome, call_id)] if outcome else [call]
    if kind.endswith("tool_result"):
        output = get(part, "content", "output")
        return [content.result(output, get_text(part, "tool_use_id", "tool_call_id"))]
    if kind == "compaction" and part.get("content"):
        return [replace(content.summary(part["content"]), compacts=True)]
    return None
