"""Split messages and tool definitions into blocks."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from course.lib.errors import BadInputError, unknown
from course.wall.blocks import Block, Kind
from course.wall.messages.sources import THINKING_PARTS, MessageBlock, Path, Source, text_of
from course.wall.wire import Json

KIND_OF_ROLE: dict[str, Kind] = {
    "system": "instruction",
    "developer": "instruction",
    "user": "user",
    "assistant": "assistant",
    "tool": "result",
    "function": "result",
}
CALL_ITEMS = ("function_call", "custom_tool_call")
RESULT_ITEMS = ("function_call_output", "custom_tool_call_output")
LANGCHAIN_TYPES = ("human", "ai", "system", "tool")
EXPECTED = "Pass OpenAI chat messages, Responses items or Anthropic messages."


@dataclass(frozen=True)
class Piece:
    """The share of a message that becomes one block."""

    kind: Kind
    text: str
    paths: tuple[Path, ...] = ()
    tool: str = ""
    call_id: str = ""


def from_messages(messages: Iterable[Any], tools: Iterable[Any] | None = None) -> list[Block]:
    """Return the blocks of a conversation, for `assemble`. The messages are not changed.

    Messages and tools are dictionaries or an SDK's own objects. Block ids stay the same as the
    conversation grows, and the first user message is `task`, as in the lab.
    """
    if isinstance(messages, str | Mapping):
        raise BadInputError(f"The messages must be a list. {EXPECTED}")
    blocks = list(_conversation([_plain(message) for message in messages]))
    instructions = sum(block.kind == "instruction" for block in blocks)
    blocks[instructions:instructions] = (_tool(_plain(tool)) for tool in tools or ())
    return [replace(block, number=number) for number, block in enumerate(blocks)]


def _conversation(messages: list[Any]) -> Iterator[MessageBlock]:
    calls: dict[str, MessageBlock] = {}
    reasoning: list[Json] = []
    has_begun = has_task = False
    for number, message in enumerate(messages, 1):
        try:
            pieces = list(_pieces(message))
        except BadInputError as error:
            raise BadInputError(f"Message {number}: {error}") from error
        if message.get("type") == "reasoning" and number < len(messages):
            reasoning.append(message)
            continue
        paths = frozenset(path for piece in pieces for path in piece.paths)
        source, reasoning = Source(message, paths, tuple(reasoning)), []
        for index, piece in enumerate(pieces):
            # A wall starts with its instructions, but a later one must stay where it was said.
            kind = "user" if piece.kind == "instruction" and has_begun else piece.kind
            is_task = piece.kind == "user" and "role" in message and not has_task
            call = calls.get(piece.call_id) if kind == "result" else None
            block = MessageBlock(
                "task" if is_task else f"{kind}-{number}{f'.{index}' if index else ''}",
                kind,
                piece.text,
                parent=call.id if call else "",
                tool=call.tool if call else piece.tool,
                call_id=piece.call_id,
                source=source,
                paths=piece.paths,
            )
            if kind == "call":
                calls[piece.call_id] = block
            has_begun, has_task = has_begun or kind != "instruction", has_task or is_task
            yield block


def _pieces(message: Any) -> Iterator[Piece]:
    if not isinstance(message, dict) or "parts" in message:
        raise BadInputError(f"it is not a message that Leanwall can send back. {EXPECTED}")
    if "role" not in message:
        yield _responses_item(message)
        return
    kind = KIND_OF_ROLE.get(str(message["role"]))
    if kind is None:
        raise BadInputError(unknown("role", str(message["role"])[:40], KIND_OF_ROLE))
    if kind == "result":
        call_id = str(message.get("tool_call_id") or "")
        yield Piece(kind, text_of(message.get("content")), (("content",),), call_id=call_id)
    else:
        yield from [*_content(kind, message.get("content")), *_calls(message)] or [Piece(kind, "")]


def _responses_item(item: Json) -> Piece:
    kind, call_id = item.get("type"), str(item.get("call_id") or "")
    if not isinstance(kind, str) or kind in LANGCHAIN_TYPES:
        raise BadInputError(f'it has no "role". {EXPECTED}')
    if kind in CALL_ITEMS:
        return _call(item, call_id)
    if kind in RESULT_ITEMS:
        return Piece("result", text_of(item.get("output")), (("output",),), call_id=call_id)
    # Only the provider knows what such an item is tied to, so it is pinned like a user's words.
    return Piece("user", f"[{kind}]")


def _content(kind: Kind, content: Any) -> Iterator[Piece]:
    if not isinstance(content, list):
        yield from [Piece(kind, text_of(content), (("content",),))] if content else ()
        return
    for use, run in groupby(enumerate(content), lambda numbered: _use_of(numbered[1])):
        parts: dict[Path, Any] = {("content", index): part for index, part in run}
        if use == "words":
            yield Piece(kind, text_of(list(parts.values())), tuple(parts))
        for path, part in parts.items():
            if use == "tool_use":
                yield _call(part, str(part.get("id")), path)
            elif use == "tool_result":
                answered = str(part.get("tool_use_id"))
                yield Piece("result", text_of(part.get("content")), (path,), call_id=answered)


def _use_of(part: Any) -> str:
    """Sort a part into words, a call, a result, or what only the provider may touch."""
    kind = part.get("type") if isinstance(part, dict) else "text"
    if not isinstance(kind, str):
        raise BadInputError(f'a part of its content has no "type". {EXPECTED}')
    if kind in ("tool_use", "tool_result"):
        return kind
    is_providers = kind in THINKING_PARTS or kind.endswith(("_tool_use", "_tool_result"))
    return "provider" if is_providers else "words"


def _calls(message: Json) -> Iterator[Piece]:
    if message.get("function_call"):
        yield _call(message["function_call"], "", ("function_call",))
    calls = message.get("tool_calls") or []
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise BadInputError('"tool_calls" must be a list of objects.')
    for index, call in enumerate(calls):
        function = call.get("function") or call.get("custom")
        yield _call(function, str(call.get("id") or ""), ("tool_calls", index))


def _call(function: Any, call_id: str, *paths: Path) -> Piece:
    if not isinstance(function, dict) or "name" not in function:
        raise BadInputError(f"a tool call does not name its function. {EXPECTED}")
    arguments = function.get("arguments", function.get("input", ""))
    text = arguments if isinstance(arguments, str) else _as_json(arguments)
    return Piece("call", text, paths, str(function["name"]), call_id)


def _tool(tool: Any) -> MessageBlock:
    if not isinstance(tool, dict):
        raise BadInputError(f"Each tool must be its definition, not a {type(tool).__name__}.")
    definition = tool.get("function") or tool.get("custom") or tool
    name = str(definition.get("name") or tool.get("type"))
    text = _as_json(definition)
    return MessageBlock(f"tool:{name}", "tool", text, tool=name, source=Source(tool))


def _plain(value: Any) -> Any:
    """Copy a value, turning an SDK's objects into the dictionaries that the SDK would send."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True, by_alias=True)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
