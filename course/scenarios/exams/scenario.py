"""The exams scenario: its two agents, its task, and what each step needs."""

from collections.abc import Iterator, Sequence

from course.agent.scenario import Agent, Dial, Scenario, result_id
from course.scenarios.exams import checker, tools
from course.scenarios.exams.world import DAYS, EXAMS, World, make_world, shared_students
from course.wall.blocks import Block
from course.wall.policy import Policy
from course.wall.transcript import Need

LABORER = Agent(
    "laborer",
    "You schedule exams. Read the enrollments, work out a schedule, and post it.",
    (tools.ENROLMENTS, tools.POST),
)
FORMULATOR = Agent(
    "formulator",
    "You schedule exams. Read the enrollments, give the solver every rule, and post its answer.",
    (tools.PAIRS, tools.SOLVE, tools.POST_SOLUTION),
)


def task(world: World) -> str:
    return (
        f"Schedule these {len(world['exams'])} exams for {len(world['students'])} students: "
        f"{', '.join(world['exams'])}. The days are {', '.join(DAYS)}; the times 9:00 and 13:00; "
        "the rooms A and B, one exam at a time. The rules:\n"
        f"- {checker.ORDER_RULE}\n"
        f"- {checker.ROOM_RULE}\n"
        f"- {checker.BERG_RULE}, so {' and '.join(world['bergs'])} cannot be on Fri\n"
        "- no student sits two exams on one day"
    )


def needs(world: World, agent: str, blocks: Sequence[Block]) -> Iterator[Need]:
    """Yield one line of evidence for each conflict. Lines that repeat it are extraneous."""
    if world["solution"] is not None:
        yield Need("Word that it is solved", result_id(blocks, "solve_constraints"), ("Solved",))
    elif world["enrolments_read"]:
        enrolments = result_id(blocks, "get_enrollments")
        for pair in sorted(shared_students(world)):
            lines = {", ".join(order) for order in _timetables_with(pair, world)}
            label = f"That {tools.pair_line(pair)} share students"
            yield Need(label, enrolments, (tools.pair_line(pair), *sorted(lines)))


def _timetables_with(pair: tuple[str, str], world: World) -> list[list[str]]:
    first = next(exams for exams in world["students"] if set(pair) <= set(exams))
    return [first, sorted(first)]


SCENARIO = Scenario(
    name="exams",
    title="Schedule the exams",
    make_world=make_world,
    task=task,
    formulations={"laborer": (LABORER,), "formulator": (FORMULATOR,)},
    check=checker.check,
    finished=lambda world: world["posted"] is not None,
    needs=needs,
    walkthrough=lambda world, formulation: [("get_enrollments", {})],
    exhibit=checker.timetable,
    walls={
        "crowded": Policy(name="crowded"),
        "lean": Policy(name="lean", results="brief", repeat_last=("task",)),
        "lean-advised": Policy(
            name="lean-advised", results="brief", repeat_last=("task",), advice=True
        ),
    },
    dials={"exams": Dial("Exams", 4, len(EXAMS), len(EXAMS))},
    presets={"crowded": "Example 2a", "lean+formulator": "Example 2b"},
)
