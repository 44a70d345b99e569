"""The `challenge` block: a policy that must do well on worlds that the learner has not seen."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from course.lib.errors import BadInputError
from course.markup.exercises import SortOptions, exercise_of, world_of
from course.markup.lesson import Exercise
from course.markup.options import WithUnit
from course.markup.raw_block import RawBlock


class ChallengeOptions(SortOptions):
    budget: Annotated[int, WithUnit, Field(gt=0)] | None = None
    seeds: Annotated[int, Field(ge=1, le=20)] = 3
    check: Literal["model", "walls"] = "model"


def challenge(block: RawBlock) -> Exercise:
    options = block.options(ChallengeOptions)
    exercise = exercise_of(block, options)
    if options.budget is None:
        raise BadInputError('A challenge needs a "budget:", in tokens.')
    world = world_of(block, options)
    if options.check == "walls" and world.scenario.needs is None:
        raise BadInputError(f"{world.scenario.name} has no ground truth to check walls against.")
    world = replace(world, budget=options.budget, seeds=options.seeds, check=options.check)
    return replace(exercise, world=world)
