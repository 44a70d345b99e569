"""Bedrock Converse messages. A part has no type: its one key says what it is."""

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import Message, Part
from course.wall.formats.values import as_text, get, get_list, get_text
from course.wall.wire import Json

NAME = "bedrock"
PART_KEYS = ("text", "toolUse", "toolResult", "reasoningContent", "image", "document")


def recognises(entry: Json) -> bool:
    items = chat.items_of(entry) if entry.get("role") in ("user", "assistant") else []
    return any(len(item) == 1 and next(iter(item)) in PART_KEYS for item in items)


def read(entry: Json) -> list[Message]:
    return chat.read(entry, _read_part)


def _read_part(part: Json) -> list[Part] | None:
    if use := part.get("toolUse"):
        return [content.call(get_text(use, "name"), get(use, "input"), get_text(use, "toolUseId"))]
    if result := part.get("toolResult"):
        items = [as_text(get(item, "json")) or item for item in get_list(result, "content")]
        return [content.result(items, get_text(result, "toolUseId"))]
    if "reasoningContent" in part:
        return [content.reasoning(get(part, "reasoningContent.reasoningText.text"))]
    return None
