"""OpenHands's events: the application's actions and observations, or the SDK's typed events."""

from collections.abc import Iterator
from typing import Any

from course.wall.formats import content
from course.wall.formats.builder import COMPACTED, Builder
from course.wall.formats.exchanges import Exchange
from course.wall.formats.messages.dialects import read_entry
from course.wall.formats.parts import NOT_SENT, SUMMARY, UNKNOWN, Message, Part, skip
from course.wall.formats.records import each_recognised
from course.wall.formats.tools import read_tools
from course.wall.formats.values import as_list, as_object, get, get_count, get_list, get_text

EVENT_LISTS = ("history", "events", "trajectory", "items")
NEVER_SENT = frozenset({
    "agent_state_changed", "change_agent_state", "null", "recall", "condensation_request",
    "ConversationStateUpdateEvent", "CondensationRequest", "PauseEvent", "ConversationErrorEvent",
})  # fmt: skip
OUTPUT_PATHS = ("content", "observation.content", "observation.output", "error", "rejection_reason")


def recognise(records: list[Any]) -> str:
    return "openhands" if any(map(_events, _runs(records))) else ""


def read(records: list[Any]) -> Iterator[Builder]:
    return each_recognised(_runs(records), lambda run: bool(_events(run)), _run)


def _runs(records: list[Any]) -> list[Any]:
    """The records are one run's events, or else an evaluation's runs."""
    return [records] if any(map(_is_event, records[:5])) else records


def _events(run: Any) -> list[Any]:
    listed = run if isinstance(run, list) else get_list(run, *EVENT_LISTS)
    events = [event for pair in listed for event in as_list(pair)]  # Early runs hold pairs.
    return events if any(map(_is_event, events[:5])) else []


def _is_event(record: Any) -> bool:
    is_typed = get_text(record, "kind").endswith("Event")
    is_named = isinstance(get(record, "action", "observation"), str)
    return get(record, "source") in ("user", "agent", "environment") and (is_typed or is_named)


def _run(run: Any) -> Iterator[Builder]:
    log = Builder(get_text(run, "instance_id"))
    event_of: dict[str, Any] = {}
    replies: set[str] = set()
    for event in _events(run):
        known = len(log.blocks)
        if _kind(event) in ("condensation", "Condensation"):
            _condense(get(event, "args") or event, log, event_of)
        else:
            log.add(*(_typed(event, replies) if get(event, "kind") else _named(event, replies)))
            event_of |= {block.key: get(event, "id") for block in log.blocks[known:]}
    yield log


def _kind(event: Any) -> str:
    return get_text(event, "kind", "action", "observation")


def _condense(condensation: Any, log: Builder, event_of: dict[str, Any]) -> None:
    """Take the forgotten events off the wall, and put the summary where they were."""
    listed = set(map(str, get_list(condensation, "forgotten_event_ids")))
    first, last = (
        get_count(condensation, f"forgotten_events_{end}_id") for end in ("start", "end")
    )
    span = range(0) if first is None or last is None else range(first, last + 1)
    summary, wall = get(condensation, "summary"), list(log.wall)
    gone = {
        key for key in (p.block.key for p in wall) if _is_among(event_of.get(key), listed, span)
    }
    gone |= {p.block.key for p in wall if summary and p.block.title == SUMMARY}
    gone |= {p.block.key for p in wall if p.block.parent in gone}
    at = next((n for n, placement in enumerate(wall) if placement.block.key in gone), len(wall))
    if summary:
        log.add_parts(content.summary(summary))
    kept = [placement for placement in wall if placement.block.key not in gone]
    log.rebuild([*kept[:at], *log.wall[len(wall) :], *kept[at:]], COMPACTED)


def _is_among(id: Any, listed: set[str], span: range) -> bool:
    return str(id) in listed or (isinstance(id, int) and id in span)


def _named(event: Any, replies: set[str]) -> list[Message]:
    """Read one of the application's events. `replies` holds the ids of the replies so far."""
    kind, arguments = _kind(event), as_object(get(event, "args"))
    if get(event, "observation") is not None:
        return [Message([_observed(event, kind)])]
    if kind in NEVER_SENT or not kind:
        return [Message([_skipped(kind)])]
    if kind == "system":
        head = [content.words("instruction", arguments.get("content"))]
        return [Message(head + read_tools(arguments.get("tools")))]
    if response := get(event, "tool_call_metadata.model_response"):
        id = get_text(response, "id") or get_text(response, "choices")
        is_repeat = id in replies  # Every action of a reply carries the whole of it.
        replies.add(id)
        return [] if is_repeat else Exchange({}, response).read().reply
    is_reply = get(event, "source") == "agent"
    if kind == "message":
        images = [{"type": "image"} for _ in get_list(arguments, "image_urls")]
        words = content.words(
            "assistant" if is_reply else "user", [arguments.get("content"), *images]
        )
        return [Message([words], is_reply=is_reply)]
    call = content.call(
        kind, {k: v for k, v in arguments.items() if k != "thought"}, get_text(event, "id")
    )
    return [
        Message([content.words("assistant", arguments.get("thought")), call], is_reply=is_reply)
    ]


def _observed(event: Any, kind: str) -> Part:
    if kind == "recall":  # The agent fills a template with these.
        facts = [v for k, v in as_object(get(event, "extras")).items() if v and k != "recall_type"]
        return content.words("user", facts, "Recalled context")
    if kind in NEVER_SENT:
        return _skipped(kind)
    if call_id := get_text(event, "tool_call_metadata.tool_call_id", "cause"):
        return content.result(get(event, "content"), call_id)
    return content.words("user", get(event, "content"))


def _typed(event: Any, replies: set[str]) -> list[Message]:
    """Read one of the SDK's events. The actions of one reply follow each other, with its id."""
    kind, extra = _kind(event), get_list(event, "extended_content")
    if kind == "SystemPromptEvent":
        prompt = [get(event, "system_prompt"), get(event, "dynamic_context")]
        tools = [{"name": get(t, "title", "kind")} | as_object(t) for t in get_list(event, "tools")]
        return [Message([content.words("instruction", prompt), *read_tools(tools)])]
    if message := as_object(get(event, "llm_message")):
        return read_entry(message | {"content": get_list(message, "content") + extra})
    if call := get(event, "tool_call"):
        id, thought = get_text(event, "llm_response_id"), get(event, "reasoning_content")
        words = {"content": get(event, "thought"), "reasoning_content": thought}
        (reply,) = read_entry({"role": "assistant", "tool_calls": [call]} | words)
        joins = id in replies
        replies.add(id)
        return [Message(reply.parts, is_reply=True, joins=joins)]
    if call_id := get_text(event, "tool_call_id"):
        output = get(event, *OUTPUT_PATHS, "observation")
        return [Message([content.result([output, *extra], call_id, get_text(event, "tool_name"))])]
    return [Message([_skipped(kind)])]


def _skipped(kind: str) -> Part:
    return skip(f"{kind or 'unnamed'} event", NOT_SENT if kind in NEVER_SENT else UNKNOWN)
