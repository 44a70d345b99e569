"""OpenAI chat messages. Other dialects read theirs through this, and add their own parts."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from course.lib.errors import BadInputError, unknown
from course.wall.blocks import Kind
from course.wall.formats import content
from course.wall.formats.parts import NOT_SENT, NOT_TEXT, UNKNOWN, Message, Part, blocks_in, skip
from course.wall.formats.usage import reported
from course.wall.formats.values import as_list, as_object, get, get_list, get_text
from course.wall.wire import Json

NAME = "openai-chat"
KIND_OF_ROLE: dict[str, Kind] = {
    "system": "instruction",
    "developer": "instruction",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "model": "assistant",
    "ai": "assistant",
    "tool": "result",
    "function": "result",
    "ipython": "result",
}
CALL_PATHS = (
    "tool_calls", "function_call", "additional_kwargs.tool_calls",
    "additional_kwargs.function_call",
)  # fmt: skip
REASONING_PATHS = ("reasoning_content", "reasoning", "additional_kwargs.reasoning_content")
USAGE_PATHS = ("usage", "usage_metadata", "response_metadata.token_usage", "extra.response.usage")
MODEL_PATHS = ("model", "response_metadata.model_name", "extra.response.model")
STRAY_TEXT_KEYS = ("text", "message", "value", "body", "output", "result", "parts", "contents")

PartReader = Callable[[Json], list[Part] | None]
"""Reads a call, result or thought in a message's content. It returns None for anything else."""


def recognises(entry: Json) -> bool:
    return "role" in entry


def read(entry: Json, read_part: PartReader = lambda _: None) -> list[Message]:
    role = get_text(entry, "role").strip().lower()
    if role == "exit":  # mini-swe-agent ends a run with this.
        return [Message([skip("exit message", NOT_SENT)])]
    if role not in KIND_OF_ROLE:
        raise BadInputError(unknown("role", " ".join(role[:40].split()), KIND_OF_ROLE))
    kind = KIND_OF_ROLE[role]
    parts = [content.reasoning(text) for text in [get(entry, *REASONING_PATHS)] if text]
    parts += _content(entry, kind, read_part)
    parts += _calls(entry, known={part.call_id for part in parts if part.kind == "call"} - {""})
    if refusal := entry.get("refusal"):
        parts.append(content.words(kind, refusal))
    if entry.get("audio"):
        parts += [content.words(kind, get(entry, "audio.transcript")), skip("audio", NOT_TEXT)]
    # With no content of a known kind, any other field may be where its words are.
    is_bare = "content" not in entry and not blocks_in(parts)
    strays = [key for key in entry if key != "role"] if is_bare else STRAY_TEXT_KEYS
    parts += [skip(f'"{key}" field', UNKNOWN) for key in strays if entry.get(key)]
    if kind != "assistant":
        return [Message(parts)]
    usage = reported(get(entry, *USAGE_PATHS), get_text(entry, *MODEL_PATHS))
    return [Message(parts, is_reply=True, usage=usage)]


def items_of(entry: Json, key: str = "content") -> list[Json]:
    """Return the objects in a message's content."""
    return [item for item in as_list(entry.get(key)) if isinstance(item, dict)]


def with_parts_as_content(entry: Json) -> Json:
    rest = {key: value for key, value in entry.items() if key != "parts"}
    return rest | {"content": entry.get("parts") or entry.get("content")}


def _content(entry: Json, kind: Kind, read_part: PartReader) -> Iterator[Part]:
    """Read the content in order. Words that stand side by side become one part."""
    items = as_list(entry.get("content")) or [""]
    read = [(item, _special(as_object(item), kind, read_part)) for item in items]
    for is_words, run in groupby(read, key=lambda pair: pair[1] is None):
        if not is_words:
            yield from (part for _, parts in run for part in parts or ())
        elif kind == "result":
            yield _result(entry, [item for item, _ in run])
        else:
            yield content.words(kind, [item for item, _ in run])


def _special(item: Json, kind: Kind, read_part: PartReader) -> list[Part] | None:
    if kind == "assistant" and get_text(item, "type").endswith(("thinking", "reasoning")):
        paths = ("summary",) if item.get("redacted") else ("thinking", "reasoning", "text")
        return [content.reasoning(get(item, *paths, "content", "summary"))]
    return read_part(item) if item else None


def _result(entry: Json, items: list[Any]) -> Part:
    listed = get_list(entry, "tool_call_ids")[:1]  # SWE-agent uses this field instead.
    call_id = get_text(entry, "tool_call_id") or "".join(map(str, listed))
    error = get(entry, "error.message")  # Inspect sends this in place of the content.
    return content.result([*items, error], call_id, get_text(entry, "name", "function"))


def _calls(entry: Json, known: set[str]) -> Iterator[Part]:
    """Read the first list of calls that a message has, as any other is a copy of it."""
    for call in next(filter(None, (get_list(entry, path) for path in CALL_PATHS)), []):
        if not isinstance(call, dict):
            raise BadInputError('"tool_calls" must be a list of objects.')
        if (call_id := get_text(call, "id", "call_id")) not in known:
            inner = as_object(get(call, "function", "custom")) or call
            name = get_text(inner, "name", "function")  # Inspect's "function" is the name.
            yield content.call(name, get(inner, "arguments", "args", "input"), call_id)
