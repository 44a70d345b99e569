"""OpenTelemetry traces. Each agent's span is a conversation, and one inside it is a sub-agent."""

from collections.abc import Iterator
from typing import Any

from course.lib.errors import BadInputError
from course.wall.formats.builder import Builder
from course.wall.formats.model_calls import ModelCall, add_calls, runs_among
from course.wall.formats.parts import COPY, NOT_HELD, UNKNOWN, Part, blocks_in, parts_of
from course.wall.formats.span_calls import model_call, role_of, tool_result
from course.wall.formats.spans import Span, spans_in
from course.wall.formats.values import get_text

MAX_DEPTH = 100
NO_CONTENT = (
    "These spans hold no messages. Have the instrumentation record them: for most, set "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT."
)

Place = tuple[str, Span | None]
"""A conversation's id or else its trace's, and the span of the sub-agent, if it is one's."""


def recognise(records: list[Any]) -> str:
    return "otel-spans" if any(spans_in(records)) else ""


def read(records: list[Any]) -> Iterator[Builder]:
    listed, strays = list(spans_in(records)), Builder()
    spans = sorted(filter(None, listed), key=lambda span: span.start)
    if others := len(listed) - len(spans):
        strays.skip("record", UNKNOWN, others)
    places = _by_place(spans, strays)
    logs: dict[str, list[Builder]] = {}
    # With no span around them, the calls of one run each have a trace of their own.
    lone = []
    for (name, subagent), own in places.items():
        if len(own) == 1 and role_of(own[0]) == "model" and not own[0].parent:
            lone.append(model_call(own[0]))
        else:
            logs.setdefault(name, []).append(_conversation(own, subagent))
    found = [log for own in logs.values() for log in sorted(own, key=lambda e: bool(e.subagent))]
    for run in runs_among(lone):
        found.append(Builder())
        add_calls(found[-1], run)
    if not any(log.blocks for log in found):
        raise BadInputError(NO_CONTENT)
    yield from (*found, strays)


def _by_place(spans: list[Span], strays: Builder) -> dict[Place, list[Span]]:
    by_id = {(span.trace, span.id): span for span in spans if span.id}
    places: dict[Place, list[Span]] = {}
    for span in spans:
        role, above = role_of(span), _ancestors(span, by_id)
        if role not in ("model", "tool"):
            strays.skip("span", "neither a model's call nor a tool's")
        elif role == "model" and any(role_of(each) == "model" for each in above):
            strays.skip("model call inside another", COPY)
        else:
            name = get_text((above or [span])[-1].attributes, "gen_ai.conversation.id")
            places.setdefault((name or span.trace, _subagent(above)), []).append(span)
    return places


def _ancestors(span: Span, by_id: dict[tuple[str, str], Span]) -> list[Span]:
    above: list[Span] = []
    while len(above) < MAX_DEPTH and (parent := by_id.get((span.trace, span.parent))):
        above.append(span := parent)
    return above


def _subagent(above: list[Span]) -> Span | None:
    """Return the nearest agent or tool that another one started. A tool may call a model itself."""
    actors = [span for span in above if role_of(span) in ("agent", "tool")]
    is_delegated = len(actors) > 1 or any(role_of(span) == "tool" for span in actors)
    return actors[0] if is_delegated else None


def _conversation(spans: list[Span], subagent: Span | None) -> Builder:
    name = subagent and (get_text(subagent.attributes, "gen_ai.agent.name") or subagent.name or "1")
    log = Builder(subagent=name or "")
    results: list[Part] = []
    for span in spans:
        if role_of(span) == "tool":
            results.append(tool_result(span))
            continue
        call = model_call(span)
        if _has_whole_input(call) or not log.model_calls:
            add_calls(log, [call])
            sent = {part.call_id for part in parts_of(call.messages) if part.kind == "result"} - {
                ""
            }
            log.skip_unseen((each for each in results if each.call_id not in sent), "tool's output")
        else:
            _add_partial(log, call, results)
        results = []
    log.add_parts(*results)
    return log


def _has_whole_input(call: ModelCall) -> bool:
    """Some emitters give only what is new since the last call, and some give nothing."""
    kinds = [part.kind for part in blocks_in(parts_of(call.messages))]
    return bool(kinds) and kinds[0] in ("instruction", "user")


def _add_partial(log: Builder, call: ModelCall, results: list[Part]) -> None:
    new = blocks_in(parts_of(each for each in call.messages if not each.is_reply))
    if not new and not results:
        log.skip("what was added before a call", NOT_HELD)
    log.add_parts(*(new or results))
    log.skip_unseen(results, "tool's output")
    log.add(*call.reply)
