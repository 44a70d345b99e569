"""Lists of messages in any dialect, bare or inside a request, a saved state or a data set's row."""

from collections.abc import Iterator
from typing import Any

from course.lib.errors import BadInputError
from course.wall.formats.builder import Builder
from course.wall.formats.exchanges import Exchange
from course.wall.formats.messages import dialects
from course.wall.formats.model_calls import ModelCall
from course.wall.formats.parts import COPY, NOT_HELD, Message, blocks_in, parts_of
from course.wall.formats.records import numbered, skip_record
from course.wall.formats.values import as_object, as_text, get, get_list, get_text

PRINTED = (
    "These messages were saved as Python prints them, which loses their roles. "
    "Save them with langchain_core.load.dumps."
)
NESTED = (
    'The "messages" here are inside another object, as in a stream of LangGraph\'s updates. '
    'Save the object that holds them: for LangGraph, its last state, or stream_mode="values".'
)


def recognise(records: list[Any]) -> str:
    for record in _conversations(records):
        if name := Exchange.of(record).format:
            is_mini = get_text(record, "trajectory_format").startswith("mini-swe-agent")
            return "mini-swe-agent" if is_mini else name
    for record in records[:1]:
        if any(as_text(each).startswith("content=") for each in get_list(record, "messages")[:1]):
            raise BadInputError(PRINTED)
        if any(get(update, "messages") for update in as_object(record).values()):
            raise BadInputError(NESTED)
    return ""


def read(records: list[Any]) -> Iterator[Builder]:
    strays = Builder()
    found: list[tuple[Exchange, ModelCall]] = []
    for record, place in numbered(_conversations(records), "Conversation"):
        if not (exchange := Exchange.of(record)).format:
            skip_record(strays, record)
            continue
        with place:
            found.append((exchange, exchange.read()))
        if len(found) > 1 and (earlier := _snapshot_among(*found[-2:])):
            del found[earlier]
            strays.skip("earlier state of a conversation", COPY)
    yield from (_conversation(*pair) for pair in found)
    yield strays


def _conversations(records: list[Any]) -> list[Any]:
    """Either every record is a message of one conversation, or each is a conversation."""
    return [records] if any(map(dialects.dialect_of, records)) else records


def _snapshot_among(first: tuple[Exchange, ModelCall], second: tuple[Exchange, ModelCall]) -> int:
    """Return -2 or -1 if that one is only the start of the other, and otherwise 0."""
    a, b = (blocks_in(call.parts) or blocks_in(parts_of(call.reply)) for _, call in (first, second))
    if len(a) == len(b):
        is_state = get(first[0].request, "next") is not None  # LangGraph saves idle steps too.
        return -1 if is_state and a == b else 0
    return -2 if a == b[: len(a)] else -1 if b == a[: len(b)] else 0


def _conversation(exchange: Exchange, call: ModelCall) -> Builder:
    log = Builder(model=exchange.model)
    if call.continues:
        log.skip("turns before the first call", NOT_HELD)
    elif call.is_answered and not call.messages:
        log.skip("request", NOT_HELD)
    log.add(Message(call.opening), *call.history, *call.reply)
    ends_unanswered = not call.is_answered and not any(m.is_reply for m in call.messages[-1:])
    if "model" in exchange.request and ends_unanswered:  # It is a request, so its end was sent.
        log.add_unanswered_call()
    return log
