"""Logs of one line a call, as proxies and wrappers write them: a request and its response."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from course.wall.formats.builder import Builder
from course.wall.formats.exchanges import Exchange
from course.wall.formats.messages import dialects
from course.wall.formats.model_calls import ModelCall, add_calls, runs_among
from course.wall.formats.ordering import direction_in_time
from course.wall.formats.records import numbered, skip_record


def recognise(records: list[Any]) -> str:
    if len(records) < 2 or any(map(dialects.dialect_of, records[:2])):
        return ""
    answered = (each for each in map(Exchange.of, records) if each.response and each.history)
    return next(filter(None, (exchange.format for exchange in answered)), "")


def read(records: list[Any]) -> Iterator[Builder]:
    calls, model, strays = [], "", Builder()
    for record, place in numbered(records, "Call"):
        if (exchange := Exchange.of(record)).format:
            with place:
                calls.append(exchange.read())
            model = model or exchange.model
        else:
            skip_record(strays, record)
    if (direction_in_time(records) or _direction_of_growth(calls)) < 0:
        calls.reverse()
    for run in runs_among(calls):
        log = Builder(model=model)
        add_calls(log, run)
        yield log
    yield strays


def _direction_of_growth(calls: list[ModelCall]) -> int:
    return sum(_extends(b, a) - _extends(a, b) for a, b in pairwise(calls))


def _extends(later: ModelCall, earlier: ModelCall) -> bool:
    if later.continues:
        return later.continues == earlier.id
    return earlier.starts[-1] in later.starts[1:-1]
