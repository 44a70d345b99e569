"""Judges a posted schedule against the world. It shares no code with the solver."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from course.scenarios.exams.world import DAYS, ROOMS, TIMES, Sitting, World, shared_students
from course.wall.blocks import Block
from course.wall.transcript import Need, Verdict
from course.wall.wire import Json

ORDER_RULE = "statistics comes on an earlier day than econometrics"
ROOM_RULE = "room B is closed on Wed"
BERG_RULE = "Berg is away on Fri"


@dataclass(frozen=True)
class Breach:
    """One way in which a schedule breaks the rules."""

    message: str
    exams: tuple[str, ...]
    rule: str = ""
    """The broken rule, as the task words it."""


def breaches(world: World, schedule: Sequence[Sitting]) -> Iterator[Breach]:
    sittings = Counter(sitting["exam"] for sitting in schedule)
    for exam in world["exams"]:
        if sittings[exam] != 1:
            yield Breach(f"{exam} is scheduled {sittings[exam]} times, not once", (exam,))
    for sitting in schedule:
        exam, day = sitting["exam"], sitting["day"]
        if (day, sitting["room"]) == ("Wed", "B"):
            yield Breach(f"{exam} is in room B on Wed, when it is closed", (exam,), ROOM_RULE)
        if day == "Fri" and exam in world["bergs"]:
            yield Breach(f"{exam} is on Fri, when Berg is away", (exam,), BERG_RULE)
    yield from _between_exams(world, schedule)


def _between_exams(world: World, schedule: Sequence[Sitting]) -> Iterator[Breach]:
    shared = shared_students(world)
    for one, other in combinations(sorted(schedule, key=lambda sitting: sitting["exam"]), 2):
        pair, day = (one["exam"], other["exam"]), one["day"]
        both = " and ".join(pair)
        if day == other["day"] and shared[pair]:
            yield Breach(f"{both} are both on {day}, and {shared[pair]} students sit both", pair)
        if (day, one["time"], one["room"]) == (other["day"], other["time"], other["room"]):
            yield Breach(f"{both} both have room {one['room']} on {day} at {one['time']}", pair)
        if pair == ("econometrics", "statistics") and DAYS.index(day) <= DAYS.index(other["day"]):
            yield Breach("statistics is not on an earlier day than econometrics", pair, ORDER_RULE)


def check(world: World, blocks: Sequence[Block]) -> Verdict:
    if world["posted"] is None:
        return Verdict("failed", "No schedule was posted.")
    found = list(breaches(world, world["posted"]))
    if not found:
        return Verdict(
            "passed", f"All {len(world['exams'])} exams are placed, and no rule is broken."
        )
    more = f"; and {len(found) - 3} more" if len(found) > 3 else ""
    reason = f"The schedule is wrong: {'; '.join(breach.message for breach in found[:3])}{more}."
    rule = next((breach.rule for breach in found if breach.rule), "")
    return Verdict("failed", reason, "wrong choice", Need(rule, "task", (rule,)) if rule else None)


def timetable(world: World) -> Json:
    """Return the posted schedule as a grid for the page, with its breaches marked."""
    if (posted := world["posted"]) is None:
        return {}
    found = list(breaches(world, posted))

    def cell(*slot: str) -> list[Json]:
        here = (s["exam"] for s in posted if (s["day"], s["time"], s["room"]) == slot)
        return [
            {"exam": exam, "breaks": [n for n, b in enumerate(found, 1) if exam in b.exams]}
            for exam in here
        ]

    rows = [
        {"slot": f"{time}, room {room}", "cells": [cell(day, time, room) for day in DAYS]}
        for time in TIMES
        for room in ROOMS
    ]
    return {
        "kind": "timetable",
        "days": list(DAYS),
        "rows": rows,
        "broken": [b.message for b in found],
    }
