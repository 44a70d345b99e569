"""Find OpenTelemetry spans, in OTLP's JSON or as an SDK or a tracing tool exports them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from course.wall.formats.values import as_object, get, get_list, get_text
from course.wall.wire import Json

CONTAINERS = ("resourceSpans", "resource_spans", "scopeSpans", "scope_spans", "spans", "batches")
ID_PATHS = ("context.span_id", "spanId", "span_id", "spanContext.spanId", "id")
PARENT_PATHS = (
    "parent.span_id", "parentSpanId", "parent_span_id", "parentSpanContext.spanId", "parent_id",
    "parentId",
)  # fmt: skip
START_PATHS = ("start_time", "startTimeUnixNano", "start_time_unix_nano", "startTime", "timestamp")


@dataclass(frozen=True, eq=False)
class Span:
    trace: str
    id: str
    parent: str
    name: str
    start: str
    """A text that sorts in order of time."""
    attributes: Json
    """Nested by the dots in their names, so that `values.get` reads them."""
    events: list[tuple[str, Json]]


def spans_in(records: list[Any]) -> Iterator[Span | None]:
    """Yield the spans, and None for each record that neither is one nor holds any."""
    for record in records:
        if inner := get_list(record, *CONTAINERS):
            yield from spans_in(inner)
        elif get(record, *START_PATHS) is not None and get(record, "attributes") is not None:
            yield Span(
                get_text(record, "context.trace_id", "traceId", "trace_id", "spanContext.traceId"),
                get_text(record, *ID_PATHS),
                get_text(record, *PARENT_PATHS),
                get_text(record, "name"),
                _sortable(get(record, *START_PATHS)),
                _attributes(record),
                [
                    (get_text(each, "name"), _attributes(each))
                    for each in get_list(record, "events")
                ],
            )
        else:
            yield None


def _sortable(time: Any) -> str:
    if isinstance(time, list):  # JavaScript gives seconds and nanoseconds.
        return "".join(map(_sortable, time))
    return (
        f"{time:030.6f}" if isinstance(time, float) else str(time).zfill(20 * str(time).isdigit())
    )


def _attributes(holder: Any) -> Json:
    nested: Json = {}
    for name, value in _plain(get(holder, "attributes")).items():
        *path, last = name.split(".", 12)
        place = nested
        for key in path:
            if not isinstance(inner := place.get(key), dict):  # "a.b" may stand beside "a".
                inner = place[key] = {} if inner is None else {"": inner}
            place = inner
        if isinstance(place.get(last), dict):
            place, last = place[last], ""
        place[last] = value
    return nested


def _plain(attributes: Any) -> Json:
    if not isinstance(attributes, list):
        return as_object(attributes)
    return {get_text(pair, "key"): _value(get(pair, "value")) for pair in attributes}


def _value(typed: Any) -> Any:
    """Unwrap one of OTLP's values, which writes whole numbers as text."""
    if not isinstance(typed, dict):
        return typed
    if "arrayValue" in typed:
        return list(map(_value, get_list(typed, "arrayValue.values")))
    if "kvlistValue" in typed:
        return _plain(get_list(typed, "kvlistValue.values"))
    number = get_text(typed, "intValue", "int_value")[:20]
    return int(number) if number.isdecimal() else next(iter(typed.values()), None)
