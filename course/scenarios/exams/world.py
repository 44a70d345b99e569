"""A faculty's exams and rules. Each world is built from a hidden schedule, so it is solvable."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations, product
from random import Random
from typing import TypedDict

EXAMS = (
    "statistics", "econometrics", "finance", "microeconomics", "marketing", "auditing",
    "organisational behaviour", "macroeconomics", "law", "ethics", "logistics", "strategy",
    "accounting", "informatics",
)  # fmt: skip
BERGS_EXAMS = ("finance", "auditing")
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri")
TIMES = ("9:00", "13:00")
ROOMS = ("A", "B")
FULL_STUDENTS, FULL_PAIRS = 212, 37


class Sitting(TypedDict):
    exam: str
    day: str
    time: str
    room: str


class World(TypedDict):
    exams: list[str]
    bergs: list[str]
    """The exams that Berg teaches, which cannot be on Friday."""
    students: list[list[str]]
    enrolments_read: bool
    solution: list[Sitting] | None
    """The schedule that the solver last found."""
    posted: list[Sitting] | None


def make_world(random: Random, dials: Mapping[str, int]) -> World:
    exams = list(EXAMS[: dials["exams"]])
    bergs = [exam for exam in exams if exam in BERGS_EXAMS]
    day_of = _hidden_days(random, exams, bergs)
    apart = [list(pair) for pair in combinations(exams, 2) if day_of[pair[0]] != day_of[pair[1]]]
    share = len(exams) * (len(exams) - 1) / (len(EXAMS) * (len(EXAMS) - 1))
    pairs = random.sample(apart, min(len(apart), round(FULL_PAIRS * share)))
    headcount = round(FULL_STUDENTS * share)
    students = pairs + [_timetable(random, exams, pairs) for _ in range(headcount - len(pairs))]
    random.shuffle(students)
    random.shuffle(exams)
    return World(
        exams=exams,
        bergs=bergs,
        students=students,
        enrolments_read=False,
        solution=None,
        posted=None,
    )


def _hidden_days(random: Random, exams: list[str], bergs: list[str]) -> dict[str, str]:
    """Draw a valid day for each exam. Only exams on different days will share students."""
    slots = [day for day, _, room in product(DAYS, TIMES, ROOMS) if (day, room) != ("Wed", "B")]
    while True:
        day_of = dict(zip(exams, random.sample(slots, len(exams)), strict=True))
        in_order = DAYS.index(day_of["statistics"]) < DAYS.index(day_of["econometrics"])
        if in_order and all(day_of[exam] != "Fri" for exam in bergs):
            return day_of


def _timetable(random: Random, exams: list[str], pairs: list[list[str]]) -> list[str]:
    """Draw one student's exams: a pair, and often a third that creates no new conflict."""
    taken = random.choice(pairs)
    shared = {frozenset(pair) for pair in pairs}
    thirds = [exam for exam in exams if all(frozenset((exam, own)) in shared for own in taken)]
    return [*taken, random.choice(thirds)] if thirds and random.random() < 0.6 else list(taken)


def shared_students(world: World) -> Counter[tuple[str, str]]:
    """Count the students who sit both exams, for each alphabetically ordered pair."""
    return Counter(pair for exams in world["students"] for pair in combinations(sorted(exams), 2))
