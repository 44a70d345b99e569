"""Inspect's logs. Each sample is a conversation, and its `model` events hold the true walls."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from course.lib.errors import BadInputError
from course.wall.formats.block_store import MAX_BLOCKS, TOO_MANY_BLOCKS
from course.wall.formats.builder import Builder
from course.wall.formats.messages.dialects import dialect_of, read_entry
from course.wall.formats.model_calls import ModelCall, add_calls, add_reply
from course.wall.formats.parts import ONLY_THE_FIRST, Message, blocks_in, parts_of, skip, with_usage
from course.wall.formats.records import each_recognised
from course.wall.formats.tools import read_tools
from course.wall.formats.usage import reported
from course.wall.formats.values import as_object, as_text, get, get_list, get_text
from course.wall.wire import Json

ATTACHMENT = "attachment://"
DELEGATING_SPANS = ("tool", "handoff", "subtask", "branch")
SCORER = ("", "scorer")
MAIN = ("", "")
CHUNKED = (
    "This Inspect log stores its samples in chunks. "
    "Write it out with `inspect log dump FILE > log.json`, and open that."
)

Agent = tuple[str, str]
"""The id of the span in which an agent ran, and its name."""


def recognise(records: list[Any]) -> str:
    return "inspect" if any(get(r, "eval.task") or _is_sample(r) for r in records) else ""


def read(records: list[Any]) -> Iterator[Builder]:
    if any(dialect_of(r[0]) for r in records if isinstance(r, list) and r):
        raise BadInputError(CHUNKED)
    # An archive's other members hold only settings, summaries and scores.
    samples = [s for r in records for s in ([r] if _is_sample(r) else get_list(r, "samples"))]
    if not samples:
        raise BadInputError("This Inspect log has no samples. Run it without --no-log-samples.")
    model = next(filter(None, (get_text(record, "eval.model") for record in records)), "")
    return each_recognised(samples, _is_sample, partial(_sample, model=model))


def _is_sample(record: Any) -> bool:
    return {"id", "epoch", "messages"} <= as_object(record).keys()


def _sample(sample: Json, model: str) -> Iterator[Builder]:
    name = f"sample {get_text(sample, 'id')}, epoch {get_text(sample, 'epoch')}"
    main, source = Builder(name, model=model), _Source(sample)
    calls: dict[Agent, list[Any]] = {}
    for agent, event in _model_events(get_list(sample, "events")):
        if agent == SCORER:
            main.skip("scorer's model call", "no part of the agent's run")
        else:
            calls.setdefault(agent, []).append(event)
    messages = source.read(get_list(sample, "messages"))
    source.add_calls(main, calls.pop(MAIN, []))
    subagents = {agent: Builder(model=model, subagent=agent[1]) for agent in calls}
    for agent, log in subagents.items():
        source.add_calls(log, calls[agent])
    if main.model_calls:
        ending = max((n for n, message in enumerate(messages, 1) if message.is_reply), default=0)
        main.add_parts(*(part for part in parts_of(messages[ending:]) if not main.holds(part)))
        own = (p for p in parts_of(messages) if not any(s.holds(p) for s in subagents.values()))
        main.skip_unseen(own, "message of the final history")
    else:
        main.add(*messages)
    yield from (main, *subagents.values())


def _model_events(events: list[Any]) -> Iterator[tuple[Agent, Any]]:
    agents: dict[str, Agent] = {}
    is_scoring = False  # Older logs have steps in place of spans.
    for event in events:
        kind, inner = get(event, "event"), get_text(event, "type")
        if kind == "span_begin":
            id, agent = get_text(event, "id"), agents.get(get_text(event, "parent_id"), MAIN)
            if inner in ("scorer", "scorers"):
                agent = SCORER
            elif inner in DELEGATING_SPANS and agent != SCORER:
                agent = (id, get_text(event, "name") or inner)
            agents[id] = agent
        elif kind == "step" and inner == "scorer":
            is_scoring = get(event, "action") == "begin"
        elif kind == "model":
            yield SCORER if is_scoring else agents.get(get_text(event, "span_id"), MAIN), event
        elif nested := get_list(event, "events"):
            agent = (
                get_text(event, "id", "timestamp"),
                get_text(event, "function", "name") or "tool",
            )
            yield from ((agent, each) for _, each in _model_events(nested))


class _Source:
    """Reads a sample's messages. Long texts and repeated messages are stored once, apart."""

    def __init__(self, sample: Json) -> None:
        self._attachments = as_object(sample.get("attachments"))
        self._pool = [self.read([entry]) for entry in get_list(sample, "events_data.messages")]

    def read(self, entries: list[Any]) -> list[Message]:
        return [message for entry in entries for message in read_entry(self._resolved(entry))]

    def add_calls(self, log: Builder, events: list[Any]) -> None:
        """Add one agent's calls. A wall that only grew is not read again, or time would square."""
        reply: list[Message] = []
        for before, event in zip([None, *events], events, strict=False):
            added, said = self._added(before, event), blocks_in(parts_of(reply))
            reply = self._reply(event)
            if added and said and blocks_in(added[0].parts) == said:
                log.add_parts(*parts_of(added[1:]))
                add_reply(log, reply)
            else:
                tools = read_tools(self._resolved(get(event, "tools")))
                messages = self.read(get_list(event, "input")) + self._pooled(_ranges(event))
                add_calls(log, [ModelCall(tools, messages, reply)])

    def _added(self, before: Any, event: Any) -> list[Message]:
        """Return the messages that an event's input adds to the last one's, if it only adds."""
        was, now = _ranges(before), _ranges(event)
        if not was or len(now) < len(was) or get(before, "tools") != get(event, "tools"):
            return []
        last, grown = was[-1], now[len(was) - 1]
        if now[: len(was) - 1] != was[:-1] or grown.start != last.start or grown.stop < last.stop:
            return []
        return self._pooled([range(last.stop, grown.stop), *now[len(was) :]])

    def _pooled(self, ranges: list[range]) -> list[Message]:
        if sum(map(len, ranges)) > MAX_BLOCKS:
            raise BadInputError(TOO_MANY_BLOCKS)
        if any(each.stop > len(self._pool) for each in ranges):
            raise BadInputError("a model call refers to messages that the log does not hold.")
        return [message for each in ranges for n in each for message in self._pool[n]]

    def _reply(self, event: Any) -> list[Message]:
        choices = [get(choice, "message") for choice in get_list(event, "output.choices")]
        usage = reported(get(event, "output.usage"), get_text(event, "model"))
        reply = [] if get(event, "error") else with_usage(self.read(choices[:1]), usage)
        return [*reply, Message([skip("further choice", ONLY_THE_FIRST) for _ in choices[1:]])]

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, str) and value.startswith(ATTACHMENT):
            return as_text(self._attachments.get(value.removeprefix(ATTACHMENT), value))
        if isinstance(value, dict):
            return {key: self._resolved(inner) for key, inner in value.items()}
        return list(map(self._resolved, value)) if isinstance(value, list) else value


def _ranges(event: Any) -> list[range]:
    """Return the places of an event's input among the sample's pooled messages."""
    ranges = []
    for pair in get_list(event, "input_refs"):
        match pair:
            case [int(start), int(stop)] if 0 <= start <= stop <= MAX_BLOCKS:
                ranges.append(range(start, stop))
            case _:
                raise BadInputError('"input_refs" must be pairs of places among the messages.')
    return ranges
