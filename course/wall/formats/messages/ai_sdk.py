"""The AI SDK's model messages, and the UI messages that apps built on it store."""

from itertools import groupby
from typing import Any

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import Message, Part
from course.wall.formats.values import as_text, get, get_list, get_text
from course.wall.wire import Json

NAME = "ai-sdk"


def recognises(entry: Json) -> bool:
    items = chat.items_of(entry, "parts")
    has_ui_text = any(item.get("type") == "text" and "text" in item for item in items)
    types = (get_text(item, "type") for item in (*items, *chat.items_of(entry)))
    is_own = any(kind.startswith(("tool-", "dynamic-tool", "step-start")) for kind in types)
    return "role" in entry and (has_ui_text or is_own)


def read(entry: Json) -> list[Message]:
    """Read a message. One UI message holds a whole turn, with a marker before each model call."""
    message = chat.with_parts_as_content(entry)
    runs = groupby(get_list(message, "content"), lambda item: get(item, "type") == "step-start")
    steps = [list(run) for is_marker, run in runs if not is_marker]
    return [each for step in steps for each in chat.read(message | {"content": step}, _read_part)]


def _read_part(part: Json) -> list[Part] | None:
    kind = get_text(part, "type")
    if not kind.startswith(("tool-", "dynamic-tool")) or kind.startswith("tool-approval-"):
        return None
    use = part.get("toolInvocation") or part
    call_id = get_text(use, "toolCallId")
    tool = get_text(use, "toolName") or kind.removeprefix("tool-")
    output = get(use, "output", "result", "errorText", "error")
    result = content.result(_unwrapped(output), call_id, tool)
    if kind in ("tool-result", "tool-error"):
        return [result]
    call = content.call(tool, get(use, "input", "args", "rawInput"), call_id)
    return [call] if output is None else [call, result]


def _unwrapped(output: Any) -> Any:
    kind = get(output, "type")
    if kind in ("json", "error-json"):
        return as_text(get(output, "value"))
    return get(output, "value") if kind == "content" else output
