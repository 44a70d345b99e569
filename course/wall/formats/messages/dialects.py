"""Read messages in any dialect, each recognised by its own shape."""

from collections.abc import Container, Iterable
from typing import Any, Protocol

from course.lib.errors import BadInputError
from course.wall.formats.messages import (
    ai_sdk,
    anthropic,
    bedrock,
    chat,
    gemini,
    langchain,
    otel,
    pydantic_ai,
    responses,
    sharegpt,
)
from course.wall.formats.messages.written_calls import with_written_calls
from course.wall.formats.parts import UNKNOWN, Message, skip, with_usage
from course.wall.formats.usage import reported
from course.wall.formats.values import get_list, get_text
from course.wall.wire import Json


class Dialect(Protocol):
    NAME: str

    def recognises(self, entry: Json, /) -> bool: ...

    def read(self, entry: Json, /) -> list[Message]: ...


DIALECTS: tuple[Dialect, ...] = (
    pydantic_ai, langchain, sharegpt, ai_sdk, otel, gemini, anthropic, responses, bedrock, chat,
)  # fmt: skip
"""The most particular come first, since any message with a role would pass for a chat message."""


def dialect_of(entry: Any) -> Dialect | None:
    if not isinstance(entry, dict):
        return None
    return next((dialect for dialect in DIALECTS if dialect.recognises(entry)), None)


def name_of(entries: Iterable[Any]) -> str:
    """Name the most particular dialect that any of the entries is in, or return ""."""
    found = set(map(dialect_of, entries))
    return next((dialect.NAME for dialect in DIALECTS if dialect in found), "")


def read_messages(entries: Iterable[Any]) -> list[Message]:
    return with_written_calls(_read_each(entries))


def read_exchange(history: list[Any], reply: list[Any]) -> tuple[list[Message], list[Message]]:
    """Read a request's messages and its reply together, as either may explain the other."""
    sent = _read_each(history)
    messages = with_written_calls(sent + _read_each(reply))
    return messages[: len(sent)], messages[len(sent) :]


def _read_each(entries: Iterable[Any]) -> list[tuple[Any, Message]]:
    found: list[tuple[Any, Message]] = []
    called: set[str] = set()
    for number, entry in enumerate(entries, 1):
        try:
            read = read_entry(entry, called)
        except BadInputError as error:
            raise BadInputError(f"Entry {number}: {error}") from error
        called.update(part.tool for each in read for part in each.parts if part.kind == "call")
        found += ((entry, message) for message in read)
    return found


def read_entry(entry: Any, called: Container[str] = ()) -> list[Message]:
    """Read one entry by itself. `called` holds the tools that were called before it."""
    if not isinstance(entry, dict):
        raise BadInputError("it is not an object.")
    role = get_text(entry, "role")
    if role and role in called and role not in chat.KIND_OF_ROLE:
        entry = entry | {"role": "tool", "name": role}  # Tracing tools write a result so.
    if dialect := dialect_of(entry):
        return dialect.read(entry)
    if entry.get("object") == "response":  # mini-swe-agent keeps a whole response as a message.
        items = [message for item in get_list(entry, "output") for message in read_entry(item)]
        return with_usage(items, reported(entry.get("usage"), get_text(entry, "model")))
    if kind := get_text(entry, "type"):
        return [Message([skip(f"{kind} item", UNKNOWN)])]
    raise BadInputError('it has no "role", and is not a Responses item.')
