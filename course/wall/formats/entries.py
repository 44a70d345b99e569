"""Read one log entry: an OpenAI chat message, an Anthropic message or a Responses item.

The three overlap and never contradict each other, so one reader handles them all.
"""

import json
from typing import Any

from course.lib.errors import BadInputError, unknown
from course.wall.blocks import Kind
from course.wall.formats.builder import Builder
from course.wall.wire import Json

KIND_OF_ROLE: dict[str, Kind] = {
    "system": "instruction",
    "developer": "instruction",
    "user": "user",
    "assistant": "assistant",
    "tool": "result",
    "function": "result",
}


def read_entry(entry: Json, log: Builder) -> None:
    kind = str(entry.get("type", ""))
    if "role" in entry:
        _read_message(entry, log)
    elif kind == "reasoning":
        log.add_reasoning(text_of(entry.get("summary")) or text_of(entry.get("content")))
    elif kind.endswith("_call_output"):
        log.add_result(text_of(entry.get("output")), _field(entry, "call_id"))
    elif kind.endswith("_call"):
        arguments = next((entry[k] for k in ("arguments", "input", "action") if k in entry), "")
        log.add_call(_field(entry, "name") or kind, _as_json(arguments), _field(entry, "call_id"))
    elif kind != "item_reference":
        raise BadInputError('it has no "role", and is not a Responses item.')


def read_tool(tool: Json, log: Builder) -> None:
    definition = tool["function"] if isinstance(tool.get("function"), dict) else tool
    log.add_tool(_field(definition, "name") or _field(tool, "type"), _as_json(definition))


def text_of(content: Any) -> str:
    """Return the text of a message's content, however its parts are nested."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if not isinstance(content, dict) or "type" not in content:
        return _as_json(content)
    # An image or a file has no text to count, so a placeholder names its type.
    return text_of(content.get("text", content.get("refusal", f"[{content['type']}]")))


def _read_message(message: Json, log: Builder) -> None:
    role, content = _field(message, "role").lower(), message.get("content")
    if role not in KIND_OF_ROLE:
        raise BadInputError(unknown("role", role[:40], KIND_OF_ROLE))
    kind = KIND_OF_ROLE[role]
    if kind == "result":
        ids = message.get("tool_call_ids")  # SWE-agent uses this field instead.
        listed = str(ids[0]) if isinstance(ids, list) and ids else ""
        log.add_result(text_of(content), _field(message, "tool_call_id") or listed)
        return
    if kind == "assistant":
        if message.get("type") != "message" or "stop_reason" in message:
            log.end_decision()  # Only Responses spreads one decision over several entries.
        log.add_reasoning(text_of(message.get("reasoning_content")))
    words = [part for part in _parts(content) if not _read_anthropic_part(part, log)]
    log.add_message(kind, text_of(words) or text_of(message.get("refusal")))
    for call in _calls(message):
        function = call.get("function", call)
        if not isinstance(function, dict):
            raise BadInputError('a tool call\'s "function" must be an object.')
        log.add_call(
            _field(function, "name"), _as_json(function.get("arguments", "")), _field(call, "id")
        )


def _read_anthropic_part(part: Any, log: Builder) -> bool:
    """Read a tool result or a thinking part, and return whether the part is not message text.

    A `tool_use` part is not text either, but `_calls` reads it after the text.
    """
    kind = _type(part)
    if kind.endswith("tool_result"):
        log.add_result(text_of(part.get("content")), _field(part, "tool_use_id"))
    elif kind.endswith("thinking"):
        log.add_reasoning(text_of(part.get("thinking")))
    return kind.endswith(("tool_result", "thinking", "tool_use"))


def _calls(message: Json) -> list[Json]:
    calls = _parts(message.get("tool_calls")) + _parts(message.get("function_call"))
    if not all(isinstance(call, dict) for call in calls):
        raise BadInputError('"tool_calls" must be a list of objects.')
    uses = (part for part in _parts(message.get("content")) if _type(part).endswith("tool_use"))
    return calls + [use | {"arguments": use.get("input", {})} for use in uses]


def _parts(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _type(part: Any) -> str:
    return _field(part, "type") if isinstance(part, dict) else ""


def _field(entry: Json, name: str) -> str:
    return str(entry.get(name) or "")


def _as_json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
