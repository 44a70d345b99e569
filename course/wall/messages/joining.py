"""Join a wall's placements back into messages and tool definitions."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby, takewhile
from typing import Any

from course.wall import wire
from course.wall.blocks import Placement, Wall
from course.wall.messages.sources import (
    THINKING_PARTS,
    MessageBlock,
    Path,
    Source,
    is_text,
    placeholder,
    text_of,
)
from course.wall.wire import Json


def to_request(wall: Wall) -> dict[str, list[Json]]:
    """Return a wall as `{"messages": …, "tools": …}`, to pass to a provider's client.

    What `from_messages` read comes back in the format that it came in, with only the policy's
    changes. Any other block becomes an OpenAI chat message.
    """
    messages: list[Json] = []
    tools: list[Json] = []
    unedited = sum(1 for _ in takewhile(_is_as_given, enumerate(wall.placements)))
    placed = 0
    for source, run in groupby(wall.placements, _source_of):
        placements = list(run)
        placed += len(placements)
        if source is None:
            request = wire.to_request(Wall(placements))
            messages += request.messages
            tools += request.tools
        elif placements[0].block.kind == "tool":
            tools.append(source.value)
        elif placements[0].repeated:
            messages += map(_moved, placements)
        else:
            message = _message(source, placements)
            messages += source.reasoning
            messages.append(message if placed <= unedited else _without_thinking(message))
    return deepcopy({"messages": messages, "tools": tools})


def _source_of(placement: Placement) -> Source | None:
    block = placement.block
    if not isinstance(block, MessageBlock):
        return None
    # A copy is a message of its own, even when it directly follows its original.
    return Source(block.source.value) if placement.repeated else block.source


def _is_as_given(numbered: tuple[int, Placement]) -> bool:
    number, placement = numbered
    block = placement.block
    is_in_place = isinstance(block, MessageBlock) and block.number == number
    return is_in_place and not placement.repeated and placement.text == block.text


def _message(source: Source, placements: list[Placement]) -> Json:
    """Rebuild a message from those of its blocks that are on the wall."""
    values: dict[Path, list[Any]] = {path: [] for path in source.paths}
    for placement in placements:
        values |= _values(placement)
    message: Json = {}
    for key, value in source.value.items():
        if (key,) in values:
            message |= {key: values[key,][0]} if values[key,] else {}
        elif isinstance(value, list) and value:
            items = [new for n, item in enumerate(value) for new in values.get((key, n), [item])]
            message |= {key: items} if items else {}
        else:
            message[key] = value
    return message


def _values(placement: Placement) -> Iterator[tuple[Path, list[Any]]]:
    """Yield each of a block's places in its message, with what now goes there."""
    block, text = placement.block, placement.text
    assert isinstance(block, MessageBlock)
    given = _given(block)
    if block.kind == "call" or not given or text == _text_given(block):
        yield from ((path, [value]) for path, value in zip(block.paths, given, strict=True))
    elif len(block.paths[0]) == 1:
        yield block.paths[0], [_with_text(given[0], text)]
    elif _is_result_part(given):
        yield block.paths[0], [given[0] | {"content": _with_text(given[0].get("content"), text)}]
    else:
        yield block.paths[0], _with_text(given, text)


def _given(block: MessageBlock) -> list[Any]:
    message = block.source.value
    return [message.get(p[0]) if len(p) == 1 else message[p[0]][p[1]] for p in block.paths]


def _text_given(block: MessageBlock) -> str:
    """The text as it was handed in. The caller may have changed the block's own since."""
    given = _given(block)
    return text_of(given[0].get("content") if _is_result_part(given) else given)


def _is_result_part(given: list[Any]) -> bool:
    """The part's own type decides, since the caller may have changed the block's kind."""
    return isinstance(given[0], dict) and given[0].get("type") == "tool_result"


def _with_text(content: Any, text: str) -> Any:
    """Put new text into content. An image or a file stays if the text still has its placeholder."""
    if not isinstance(content, list):
        return text
    kept = [part for part in content if not is_text(part) and placeholder(part) in text]
    for part in kept:
        text = text.replace(placeholder(part), "")
    parts = [part for part in content if isinstance(part, dict)]
    is_responses = any(str(part.get("type")).startswith("input_") for part in parts)
    blank = {"type": "input_text" if is_responses else "text"}
    model = next((part for part in reversed(parts) if is_text(part)), blank)
    return [model | {"text": text.strip()}, *kept] if text.strip() else kept


def _moved(placement: Placement) -> Json:
    """A block that a rule put last is the user's message, whatever it was before."""
    block = placement.block
    assert isinstance(block, MessageBlock)
    is_users = block.kind == "user" and block.source.value.get("role") == "user"
    content = _message(block.source, [placement]).get("content") if is_users else None
    return {"role": "user", "content": content or placement.text}


def _without_thinking(message: Json) -> Json:
    """Claude refuses its signed thinking after an edit to the wall, and accepts its absence."""
    message = {key: value for key, value in message.items() if key != "thinking_blocks"}
    if isinstance(parts := message.get("content"), list):
        kept = [p for p in parts if not isinstance(p, dict) or p.get("type") not in THINKING_PARTS]
        message["content"] = kept or parts
    return message
