import pytest

from course.scenarios.exams.checker import breaches
from course.scenarios.exams.world import DAYS, shared_students
from course.wall.meter import measure
from tests.support.runs import act, begin


def full_model(world):
    return {
        "before": [{"first": "statistics", "second": "econometrics"}],
        "closed": [{"room": "B", "day": "Wed"}],
        "not_on": [{"exam": exam, "day": "Fri"} for exam in world["bergs"]],
        "different_days": [{"first": a, "second": b} for a, b in shared_students(world)],
    }


def formulator(**options):
    return act(begin("exams", "lean+formulator", **options), "get_enrollments")


def solved(state, **changes):
    return act(state, "solve_constraints", **full_model(state.world) | changes)


def test_the_full_world_is_the_size_in_the_lesson():
    world = begin("exams").world
    assert (len(world["exams"]), len(world["students"]), len(shared_students(world))) == (
        14,
        212,
        37,
    )


@pytest.mark.parametrize("exams", range(4, 15))
def test_every_world_is_solvable_with_nothing_missing(exams):
    for seed in range(3):
        state = act(solved(formulator(seed=seed, exams=exams)), "post_schedule")
        assert state.verdict.outcome == "passed"
        assert not any(measure(state.transcript, it).missing for it in state.transcript.iterations)


@pytest.mark.parametrize("wall", ["crowded", "lean"])
def test_a_laborer_can_see_every_conflict_and_post_by_hand(wall):
    schedule = solved(formulator()).world["solution"]
    state = act(act(begin("exams", wall), "get_enrollments"), "post_schedule", schedule=schedule)
    assert state.verdict.outcome == "passed"
    assert not measure(state.transcript, state.transcript.iterations[-1]).missing


def test_the_solver_knows_only_what_it_was_told():
    only_friday_left = [{"exam": "finance", "day": day} for day in DAYS[:-1]]
    verdict = act(solved(formulator(exams=4), not_on=only_friday_left), "post_schedule").verdict
    assert (verdict.outcome, verdict.evidence.quotes) == ("failed", ("Berg is away on Fri",))


def test_the_solver_reports_alternatives_or_just_the_constraints_that_conflict():
    assert "6 or more alternatives" in solved(formulator(exams=4)).blocks[-1].text
    circle = [
        {"first": "statistics", "second": "finance"},
        {"first": "finance", "second": "statistics"},
    ]
    assert (
        solved(formulator(exams=6), before=circle)
        .blocks[-1]
        .text.endswith("These conflict: before(statistics, finance); before(finance, statistics).")
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"not_on": [{"exam": "finanse", "day": "Fri"}]}, 'not_on.0.exam: Unknown exam "finanse"'),
        ({"closed": [{"room": "B", "day": "Sun"}]}, "closed.0.day: 'Sun' is not one of"),
        ({"before": [{"first": "law", "second": "law"}]}, "before.0: first and second"),
        ({"before": "import os"}, "before: 'import os' is not of type 'array'"),
    ],
)
def test_an_invalid_model_is_the_tools_result_and_names_the_field(change, message):
    state = solved(formulator(), **change)
    assert message in state.blocks[-1].text
    assert state.verdict is None


GOOD = {
    "statistics": ("Mon", "9:00", "A"),
    "econometrics": ("Tue", "9:00", "A"),
    "finance": ("Wed", "9:00", "A"),
    "microeconomics": ("Thu", "9:00", "A"),
}


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({}, []),
        ({"finance": None}, ["finance is scheduled 0 times, not once"]),
        ({"finance": ("Fri", "9:00", "A")}, ["finance is on Fri, when Berg is away"]),
        ({"finance": ("Wed", "9:00", "B")}, ["finance is in room B on Wed, when it is closed"]),
        (
            {"statistics": ("Fri", "9:00", "A")},
            ["statistics is not on an earlier day than econometrics"],
        ),
        (
            {"statistics": ("Tue", "13:00", "A")},
            ["statistics is not on an earlier day than econometrics"],
        ),
        (
            {"finance": ("Thu", "13:00", "A")},
            ["finance and microeconomics are both on Thu, and 2 students sit both"],
        ),
        (
            {"finance": ("Mon", "9:00", "A")},
            ["finance and statistics both have room A on Mon at 9:00"],
        ),
    ],
)
def test_the_checker_names_each_kind_of_broken_rule(change, broken):
    world = begin("exams", exams=4).world | {"students": [["finance", "microeconomics"]] * 2}
    slots = ((exam, slot) for exam, slot in (GOOD | change).items() if slot)
    schedule = [{"exam": exam, "day": d, "time": t, "room": r} for exam, (d, t, r) in slots]
    assert [breach.message for breach in breaches(world, schedule)] == broken
