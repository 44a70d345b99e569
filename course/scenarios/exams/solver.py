"""CP-SAT on a model that the agent states as data. It is given nothing of the world's rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from course.scenarios.exams.world import DAYS, ROOMS, TIMES, Sitting

SECONDS = 5
MOST_ALTERNATIVES = 6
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
    """None of these can be dropped without making the rest solvable."""


def solve(exams: Sequence[str], rules: Sequence[Rule]) -> Solved | Conflict:
    """Raises TimeoutError if it can neither find a schedule nor show that there is none."""
    found = _schedules(exams, rules, MOST_ALTERNATIVES + 1)
    if found:
        return Solved(found[0], len(found) - 1)
    conflicting = list(rules)
    for rule in rules:
        without = [other for other in conflicting if other is not rule]
        if not _schedules(exams, without, 1):
            conflicting = without
    return Conflict(conflicting)


def _schedules(exams: Sequence[str], rules: Sequence[Rule], most: int) -> list[list[Sitting]]:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    at = {(exam, slot): model.new_bool_var("") for exam in exams for slot in SLOTS}
    for exam in exams:
        model.add_exactly_one(at[exam, slot] for slot in SLOTS)
    for slot in SLOTS:
        model.add_at_most_one(at[exam, slot] for exam in exams)
    for rule in rules:
        _impose(rule, model, at)

    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = SECONDS
    solver.parameters.num_workers = 1  # So that one model always gives one answer.
    found: list[list[Sitting]] = []
    while len(found) < most:
        status = solver.solve(model)
        if status == cp_model.UNKNOWN and not found:
            raise TimeoutError
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            break
        chosen = [key for key, variable in at.items() if solver.value(variable)]
        found.append([Sitting(exam=e, day=d, time=t, room=r) for e, (d, t, r) in chosen])
        model.add_bool_or([~at[key] for key in chosen])
    return found


def _impose(rule: Rule, model: Any, at: dict[tuple[str, tuple[str, str, str]], Any]) -> None:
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
