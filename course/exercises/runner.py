"""Running a code exercise's tests on some code. `lint` uses this too, so it needs no Django."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pprint import pformat
from typing import Any

from course.lib.sandbox import CodeError, sandbox
from course.markup.cases import MAX_VALUE, Case

SHOWN = 2000
"""How many characters of a value a learner is shown."""


@dataclass(frozen=True)
class Outcome:
    case: Case
    passed: bool = False
    value: str = ""
    """What the test's expression gave, as JSON."""
    printed: str = ""
    error: CodeError | None = None
    was_loaded: bool = True
    """False if the code failed before the test began, as it does with a syntax error."""

    @property
    def expected(self) -> str:
        return _as_python(self.case.expected)

    @property
    def got(self) -> str:
        return _as_python(self.value)


def run_case(code: str, case: Case) -> Outcome:
    outcome = _run_once(code, case)
    # A sandbox that was killed from outside is reported like this, so the code gets a second try.
    if outcome.error and outcome.error.limit == "memory" and not outcome.error.line:
        return _run_once(code, case)
    return outcome


def run_visible(code: str, cases: Sequence[Case]) -> Iterator[Outcome]:
    """Stop at the first limit, since runaway code would only reach it again in each test."""
    for case in cases:
        yield (outcome := run_case(code, case))
        if outcome.error and (outcome.error.limit or not outcome.was_loaded):
            return


def failed_cases(code: str, cases: Sequence[Case]) -> list[Case]:
    """Only the cases come back. What the code printed or raised could quote a hidden test."""
    failed = []
    for case in cases:
        outcome = run_case(code, case)
        if not outcome.was_loaded:
            return list(cases)
        if not outcome.passed:
            failed.append(case)
    return failed


def _run_once(code: str, case: Case) -> Outcome:
    """Each test has a sandbox of its own, so nothing that one does can reach another."""
    outcome = Outcome(case, was_loaded=False)
    with sandbox("Your code") as program:
        try:
            program.load(code)
            outcome = Outcome(case)
            value = program.run(case.snippet)
            outcome = Outcome(case, _is_expected(value, case.expected), value)
        except CodeError as error:
            outcome = replace(outcome, error=error)
        return replace(outcome, printed=program.printed)


def _is_expected(value: str, expected: str) -> bool:
    try:
        return len(value) <= MAX_VALUE and _are_equal(json.loads(value), json.loads(expected))
    except (ValueError, RecursionError, OverflowError):
        return False


def _are_equal(one: Any, other: Any) -> bool:
    """Like ==, but a float may be off by a rounding error, and True is not 1."""
    match one, other:
        case list(), list():
            return len(one) == len(other) and all(map(_are_equal, one, other))
        case dict(), dict():
            return one.keys() == other.keys() and all(_are_equal(one[k], other[k]) for k in one)
        case (bool(), _) | (_, bool()):
            return one is other
        case (float(), int() | float()) | (int(), float()):
            return math.isclose(one, other, abs_tol=1e-12)
    return bool(one == other)


def _as_python(value: str) -> str:
    try:
        text = pformat(json.loads(value), width=72, sort_dicts=False)
    except (ValueError, RecursionError):  # It was cut short at the limit, or is too deep.
        text = value
    return text if len(text) <= SHOWN else f"{text[:SHOWN]}…"
