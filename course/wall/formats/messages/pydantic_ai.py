"""pydantic-ai's requests and responses, as `all_messages_json` writes them."""

from dataclasses import replace
from typing import Any

from course.wall.blocks import Kind
from course.wall.formats import content
from course.wall.formats.parts import NOT_TEXT, UNKNOWN, Message, Part, skip
from course.wall.formats.usage import reported
from course.wall.formats.values import as_text, get, get_list, get_text
from course.wall.wire import Json

NAME = "pydantic-ai"
KINDS: dict[str, Kind] = {
    "system-prompt": "instruction",
    "instruction-delta": "instruction",
    "user-prompt": "user",
    "text": "assistant",
}


def recognises(entry: Json) -> bool:
    return entry.get("kind") in ("request", "response") and isinstance(entry.get("parts"), list)


def read(entry: Json) -> list[Message]:
    parts = [_read_part(part) for part in get_list(entry, "parts")]
    if entry["kind"] == "response":
        usage = reported(entry.get("usage"), get_text(entry, "model_name"))
        return [Message(parts, is_reply=True, usage=usage)]
    # Each request carries its own instructions, and a model reads only the latest.
    head = [content.words("instruction", entry.get("instructions"))]
    return [Message(head, is_head=True), Message(parts)] if head[0].text else [Message(parts)]


def _read_part(part: Any) -> Part:
    kind, value = get_text(part, "part_kind"), get(part, "content")
    tool, call_id = get_text(part, "tool_name"), get_text(part, "tool_call_id")
    if kind in KINDS:
        return content.words(KINDS[kind], value)
    if kind == "thinking":
        return content.reasoning(value)
    if kind.endswith("tool-call"):
        return content.call(tool, get(part, "args") or {}, call_id)
    if kind.endswith("tool-return") or (kind.startswith("retry-") and tool):
        return content.result(value, call_id, tool)
    if kind.startswith("retry-"):
        return Part("user", as_text(value), title="Request to try again")
    if kind == "compaction":
        return replace(content.summary(value), compacts=True)
    name = kind or get_text(part, "type") or "unnamed"
    return skip(f"{name} part", NOT_TEXT if kind in ("file", "speech") else UNKNOWN)
