"""Turn a message's content into text, however it is nested, and name whatever is not text."""

from typing import Any

from course.wall.blocks import Kind
from course.wall.formats.parts import (
    ENCRYPTED,
    NOT_TEXT,
    OFF_THE_WALL,
    SUMMARY,
    UNKNOWN,
    Part,
    skip,
)
from course.wall.formats.values import as_text, get, get_text
from course.wall.transcript import Skipped
from course.wall.wire import Json

TEXT_TYPES = ("text", "text-plain", "text-content", "structured-content", "error-text", "refusal")
TEXT_PATHS = ("text.value", "text", "content", "value", "refusal")
DOCUMENT_TYPES = ("document", "search_result", "resource")
DOCUMENT_PATHS = ("source.content", "source.text", "content", "resource.text")
MEDIA_WORDS = frozenset({
    "image", "audio", "video", "file", "document", "media", "blob", "uri", "binary", "screenshot",
    "resource",
})  # fmt: skip
MEDIA_KEYS = (
    "source", "data", "base64", "url", "uri", "image", "image_url", "audio", "input_audio", "video",
    "file", "image_urls", "file_id", "file_data", "file_url", "document", "resource",
)  # fmt: skip
UNTYPED_MEDIA = frozenset({
    "image", "video", "audio", "document", "inlineData", "inline_data", "fileData", "file_data",
})  # fmt: skip
MARKERS = frozenset({"cachePoint", "cache-point", "step-start"})
"""These parts have no content."""


def words(kind: Kind, content: Any, title: str = "") -> Part:
    skipped: list[Skipped] = []
    text = _text(content, skipped, is_data=False)
    return Part(kind, text, title=title, skipped=tuple(skipped))


def result(content: Any, call_id: str = "", tool: str = "") -> Part:
    skipped: list[Skipped] = []
    text = _text(content, skipped, is_data=True)
    return Part("result", text, tool=tool, call_id=call_id, skipped=tuple(skipped))


def call(tool: str, arguments: Any, call_id: str = "") -> Part:
    if not tool and not arguments:
        return skip("call with no name or arguments", UNKNOWN)
    return Part("call", as_text(arguments), tool=tool, call_id=call_id)


def summary(content: Any) -> Part:
    """Return what a compaction left. With no content, the provider has encrypted it."""
    if content:
        return words("user", content, SUMMARY)
    skipped = (Skipped("compaction summary", ENCRYPTED),)
    return Part("user", "[compaction]", title=SUMMARY, skipped=skipped)


def reasoning(content: Any) -> Part:
    """Return a model's reasoning. With no content, the provider has withheld it."""
    text = _text(content, [], is_data=True)
    skipped = Skipped("reasoning", OFF_THE_WALL if text else ENCRYPTED)
    return Part("reasoning", text, skipped=(skipped,))


def _text(content: Any, skipped: list[Skipped], *, is_data: bool) -> str:
    """`is_data` marks a tool's output, where an object of no known kind is the content itself."""
    if isinstance(content, list):
        return "\n".join(filter(None, (_text(item, skipped, is_data=is_data) for item in content)))
    if not isinstance(content, dict):
        return as_text(content)
    part = {key: value for key, value in content.items() if value is not None}
    kind = get_text(part, "type", "kind") or _only_key(part)
    if kind in MARKERS:
        return ""
    if kind == "encrypted_content":
        skipped.append(Skipped("content", ENCRYPTED))
        return "[encrypted]"
    if (inner := _inner_content(part, kind)) is not None:
        return _text(inner, skipped, is_data=is_data)
    if _is_media(part, kind, is_data=is_data):
        skipped.append(Skipped(kind, NOT_TEXT))
        return f"[{kind}]"
    if is_data and ("stdout" in part or kind.endswith("_result")):
        return _hosted_output(part, skipped)
    if is_data or "type" not in part:
        return as_text(content)
    if isinstance(text := part.get("text"), str):
        return text
    skipped.append(Skipped(f"{kind} part", UNKNOWN))
    return ""


def _only_key(part: Json) -> str:
    """Bedrock and Gemini give a part no type: its key says what it is."""
    keys = [key for key in part if not key.startswith(("thought", "cache_control"))]
    return keys[0] if len(keys) == 1 else ""


def _inner_content(part: Json, kind: str) -> Any:
    if kind in TEXT_TYPES or kind.endswith(("put_text", "summary_text", "reasoning_text")):
        return get(part, *TEXT_PATHS)
    if kind in DOCUMENT_TYPES:
        is_plain = get(part, "source.type") == "text"
        body = get(part, "source.data") if is_plain else get(part, *DOCUMENT_PATHS)
        source = part.get("source") if isinstance(part.get("source"), str) else None
        return body and [part.get("title"), source, part.get("context"), body]
    return None


def _is_media(part: Json, kind: str, *, is_data: bool) -> bool:
    if kind in part and "type" not in part:
        return kind in UNTYPED_MEDIA and isinstance(part[kind], dict)
    names_media = not MEDIA_WORDS.isdisjoint(kind.replace("-", "_").split("_"))
    # A tool may list entries of the type "file", which are words like any others.
    return names_media and (not is_data or any(key in part for key in MEDIA_KEYS))


def _hosted_output(part: Json, skipped: list[Skipped]) -> str:
    """Return what a shell, or a tool that the provider runs, gave back: each field on a line."""
    lines = []
    for key, value in part.items():
        if key.startswith("encrypted_"):
            skipped.append(Skipped(get_text(part, "type") or key, ENCRYPTED))
        elif key != "type" and (text := _text(value, skipped, is_data=True)):
            lines.append(text if key in ("stdout", "content") else f"{key}: {text}")
    return "\n".join(lines)
