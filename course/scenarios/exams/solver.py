"""Solve the agent's stated constraints with CP-SAT. The solver knows none of the world's rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from course.scenarios.exams.world import DAYS, ROOMS, TIMES, Sitting

TIMEOUT_SECONDS = 5
MAX_ALTERNATIVES = 6
SLOTS = list(product(DAYS, TIMES, ROOMS))


@dataclass(frozen=True)
class Rule:
    kind: Literal["different_days", "before", "closed", "not_on"]
    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.kind}({self.first}, {self.second})"


@dataclass(frozen=True)
class Solved:
    schedule: list[Sitting]
    alternatives: int


@dataclass(frozen=True)
class Conflict:
    rules: list[Rule]
    """A minimal conflicting set: dropping any one rule makes the rest solvable."""


def solve(exams: Sequence[str], rules: Sequence[Rule]) -> Solved | Conflict:
    """Return a schedule, or the rules that conflict. Raises TimeoutError if it finds neither."""
    found = _schedules(exams, rules, MAX_ALTERNATIVES + 1)
    if found:
        return Solved(found[0], len(found) - 1)
    conflicting = list(rules)
    for rule in rules:
        without = [other for other in conflicting if other is not rule]
        if not _schedules(exams, without, 1):
            conflicting = without
    return Conflict(conflicting)


def _schedules(exams: Sequence[str], rules: Sequence[Rule], limit: int) -> list[list[Sitting]]:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    at = {(exam, slot): model.new_bool_var("") for exam in exams for slot in SLOTS}
    for exam in exams:
        model.add_exactly_one(at[exam, slot] for slot in SLOTS)
    for slot in SLOTS:
        model.add_at_most_one(at[exam, slot] for exam in exams)
    for rule in rules:
        _add_constraint(rule, model, at)

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = TIMEOUT_SECONDS
    solver.parameters.num_workers = 1  # With one worker the answer is deterministic.
    found: list[list[Sitting]] = []
    while len(found) < limit:
        status = solver.solve(model)
        if status == cp_model.UNKNOWN and not found:
            raise TimeoutError
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            break
        chosen = [key for key, variable in at.items() if solver.value(variable)]
        found.append([Sitting(exam=e, day=d, time=t, room=r) for e, (d, t, r) in chosen])
        model.add_bool_or([~at[key] for key in chosen])
    return found


def _add_constraint(
    rule: Rule, model: Any, at: dict[tuple[str, tuple[str, str, str]], Any]
) -> None:
    def on(exam: str, *days: str) -> Any:
        return sum(at[exam, (day, time, room)] for day, time, room in product(days, TIMES, ROOMS))

    if rule.kind == "not_on":
        model.add(on(rule.first, rule.second) == 0)
    elif rule.kind == "closed":
        for (_, (day, _, room)), variable in at.items():
            if (room, day) == (rule.first, rule.second):
                model.add(variable == 0)
    else:
        for index, day in enumerate(DAYS):
            barred = DAYS[: index + 1] if rule.kind == "before" else (day,)
            model.add(on(rule.first, day) + on(rule.second, *barred) <= 1)
