"""Scoring a challenge by its walls alone, with no model, and ranking a class's results."""

import json
from dataclasses import asdict, dataclass, replace
from statistics import fmean

from course.agent.state import Setup
from course.agent.walkthrough import walk_through
from course.exercises.kinds.base import hidden_seed
from course.exercises.models import Submission
from course.lab.wall_check import WallCheck
from course.lib.digests import digest
from course.lib.errors import BadInputError
from course.lib.sandbox import LIMITS, CodeError
from course.markup.lesson import Exercise
from course.wall.transcript import Transcript
from course.wall.wire import Json

BEST_SHOWN = 10


def check(exercise: Exercise, setup: Setup) -> Json:
    """Check the setup's policy on the hidden worlds, which are the same for everyone.

    The budget is not imposed on the policy, so a wall that is over it is a fault, and is not cut.
    """
    world, first = exercise.world, hidden_seed("walls", exercise.id)
    assert world is not None and world.budget is not None
    seeds = range(first, first + world.seeds)
    checks = [_check_world(replace(setup, seed=seed), world.budget) for seed in seeds]
    terms = [world.scenario.name, setup.arm.formulation, dict(world.dials), world.budget, [*seeds]]
    return {
        "worlds": [asdict(each) for each in checks],
        "passed": sum(not each.faults for each in checks),
        "tokens": round(fmean(each.tokens_read for each in checks)),
        "terms": digest(json.dumps(terms, sort_keys=True), length=16),
    }


def walk_in_secret(setup: Setup) -> Transcript:
    """Walk through a hidden world. Code chooses its own error's words, so they are withheld."""
    try:
        return walk_through(setup)
    except CodeError as error:
        place = f" at line {error.line}" if error.line else ""
        advice = LIMITS.get(error.limit, "Try other seeds in the builder to see the error.")
        raise BadInputError(f"The code failed{place} on an unseen world. {advice}") from error


def _check_world(setup: Setup, budget: int) -> WallCheck:
    try:
        return WallCheck.of(walk_in_secret(setup), budget)
    except BadInputError as error:
        return WallCheck(0, 0, (str(error),))


@dataclass(frozen=True)
class Place:
    rank: int
    tokens: int
    is_own: bool


def best_in_class(submission: Submission) -> list[Place]:
    """The best places, and its owner's. Each student counts once, with their best full pass.

    Left out are practice, which had the worked answer, and results from before an edit to the
    challenge's worlds or budget.
    """
    if submission.cohort is None:
        return []
    results = Submission.objects.filter(
        cohort=submission.cohort,
        exercise_id=submission.exercise_id,
        owner__in=submission.cohort.students.values("user"),
        is_practice=False,
    ).values_list("owner", "result")
    best: dict[int, int] = {}
    for owner, result in results:
        is_comparable = result.get("terms") == submission.result["terms"]
        if is_comparable and result["passed"] == len(result["worlds"]):
            best[owner] = min(result["tokens"], best.get(owner, result["tokens"]))
    ranked = sorted(best.values())
    places = sorted(
        (Place(ranked.index(n) + 1, n, owner == submission.owner_id) for owner, n in best.items()),
        key=lambda place: (place.rank, not place.is_own),
    )
    return [place for index, place in enumerate(places) if index < BEST_SHOWN or place.is_own]
