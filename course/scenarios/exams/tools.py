"""The exam registry's tools, for both the laborer and the formulator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from course.agent.scenario import Result, Tool, ToolError
from course.lib.errors import unknown
from course.scenarios.exams import solver
from course.scenarios.exams.solver import Rule
from course.scenarios.exams.world import DAYS, EXAMS, ROOMS, TIMES, Sitting, World, shared_students
from course.wall.wire import Json


def student_lists(world: World) -> Result:
    world["enrolments_read"] = True
    lines = (f"S{n:03}: {', '.join(exams)}" for n, exams in enumerate(world["students"], 1))
    distinct = sorted({", ".join(sorted(exams)) for exams in world["students"]})
    brief = ["Each line is a set of exams that some student sits:", *distinct]
    return Result("\n".join(lines), "\n".join(brief))


def conflicting_pairs(world: World) -> Result:
    world["enrolments_read"] = True
    heading = "These pairs share students, and need different days:"
    pairs = sorted(shared_students(world).items())
    counted = (f"{pair_line(pair)} ({students} students)" for pair, students in pairs)
    brief = (pair_line(pair) for pair, _ in pairs)
    return Result("\n".join([heading, *counted]), "\n".join([heading, *brief]))


def pair_line(pair: tuple[str, str]) -> str:
    return " and ".join(pair)


def solve_constraints(
    world: World,
    before: Sequence[Json] = (),
    closed: Sequence[Json] = (),
    not_on: Sequence[Json] = (),
    different_days: Sequence[Json] = (),
) -> str:
    rules = [
        *(Rule("before", *pair) for pair in _pairs(world, "before", before)),
        *(Rule("closed", rule["room"], rule["day"]) for rule in closed),
        *(
            Rule("not_on", _known_exam(world, f"not_on.{n}.exam", rule["exam"]), rule["day"])
            for n, rule in enumerate(not_on)
        ),
        *(Rule("different_days", *p) for p in _pairs(world, "different_days", different_days)),
    ]
    world["solution"] = None
    try:
        answer = solver.solve(world["exams"], rules)
    except TimeoutError as error:
        raise ToolError(
            f"No answer within {solver.TIMEOUT_SECONDS} s. State fewer constraints."
        ) from error
    if isinstance(answer, solver.Conflict):
        raise ToolError(f"No schedule exists. These conflict: {'; '.join(map(str, answer.rules))}.")
    world["solution"] = answer.schedule
    others = f"{answer.alternatives}{' or more' * (answer.alternatives == solver.MAX_ALTERNATIVES)}"
    lines = (f"{s['exam']}: {s['day']} {s['time']}, room {s['room']}" for s in answer.schedule)
    return "\n".join([f"Solved, with {others} alternatives.", *lines])


def post_schedule(world: World, schedule: Sequence[Sitting]) -> str:
    if world["posted"] is not None:
        raise ToolError("A schedule is already posted.")
    if not schedule:
        raise ToolError("There is no schedule to post yet.")
    world["posted"] = [
        {**sitting, "exam": _known_exam(world, f"schedule.{n}.exam", sitting["exam"])}
        for n, sitting in enumerate(schedule)
    ]
    return "Posted."


def _known_exam(world: World, field: str, written: str) -> str:
    if (name := written.strip().lower()) not in world["exams"]:
        raise ToolError(f"{field}: {unknown('exam', written, world['exams'])}")
    return name


def _pairs(world: World, field: str, rules: Sequence[Json]) -> Iterator[tuple[str, str]]:
    for n, rule in enumerate(rules):
        first, second = (
            _known_exam(world, f"{field}.{n}.{key}", rule[key]) for key in ("first", "second")
        )
        if first == second:
            raise ToolError(f"{field}.{n}: first and second must be two different exams.")
        yield first, second


def _list_of(max_items: int, **properties: Json) -> Json:
    item = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "array", "items": item | {"additionalProperties": False}, "maxItems": max_items}


NAME = {"type": "string"}
DAY, TIME, ROOM = ({"type": "string", "enum": list(values)} for values in (DAYS, TIMES, ROOMS))

ENROLMENTS = Tool(
    "get_enrollments",
    "List every student's exams.",
    {},
    student_lists,
    applies=lambda world: not world["enrolments_read"],
)
PAIRS = replace(
    ENROLMENTS, description="List the pairs of exams that share students.", run=conflicting_pairs
)
SOLVE = Tool(
    "solve_constraints",
    "Find a schedule. The solver knows the exams, days, times and rooms, and only the rules you "
    'state. Example: {"different_days": [{"first": "art", "second": "latin"}], '
    '"before": [{"first": "music", "second": "greek"}], '
    '"closed": [{"room": "A", "day": "Mon"}], "not_on": [{"exam": "music", "day": "Tue"}]}',
    {
        "different_days": _list_of(100, first=NAME, second=NAME),
        "before": _list_of(10, first=NAME, second=NAME),
        "closed": _list_of(10, room=ROOM, day=DAY),
        "not_on": _list_of(10, exam=NAME, day=DAY),
    },
    solve_constraints,
    advice="Give the solver the pairs as different_days, then the task's own rules.",
    optional=("before", "closed", "not_on", "different_days"),
    applies=lambda world: world["enrolments_read"] and world["solution"] is None,
    choices=lambda world: dict.fromkeys(("first", "second", "exam"), world["exams"]),
)
POST = Tool(
    "post_schedule",
    "Publish the schedule: a list with one {exam, day, time, room} for each exam.",
    {"schedule": _list_of(len(EXAMS) + 2, exam=NAME, day=DAY, time=TIME, room=ROOM)},
    post_schedule,
    applies=lambda world: world["enrolments_read"],
    choices=lambda world: {"exam": world["exams"]},
    # Without a fixed length, a small model never ends the list, and fails for that alone.
    lengths=lambda world: {"schedule": len(world["exams"])},
)
POST_SOLUTION = Tool(
    "post_schedule",
    "Publish the schedule that the solver last found.",
    {},
    lambda world: post_schedule(world, world["solution"] or ()),
    applies=lambda world: world["solution"] is not None,
)
