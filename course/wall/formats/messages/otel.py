"""OpenTelemetry's GenAI messages: a role and typed parts, with no `content`."""

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import Message, Part
from course.wall.formats.values import get, get_text
from course.wall.wire import Json

NAME = "otel-messages"


def recognises(entry: Json) -> bool:
    return "role" in entry and any("type" in part for part in chat.items_of(entry, "parts"))


def read(entry: Json) -> list[Message]:
    return chat.read(chat.with_parts_as_content(entry), _read_part)


def _read_part(part: Json) -> list[Part] | None:
    kind, call_id, tool = (get_text(part, key) for key in ("type", "id", "name"))
    if kind in ("tool_call", "server_tool_call"):
        return [content.call(tool, get(part, "arguments", kind), call_id)]
    if kind in ("tool_call_response", "server_tool_call_response"):
        return [content.result(get(part, "response", "result", kind), call_id, tool)]
    return None
