"""The blocks that a learner hands in: worksheet, question, choice, sort and challenge."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from course.agent.state import Arm
from course.lib.errors import BadInputError
from course.markup.lesson import Choice, Criterion, Exercise, Task
from course.markup.options import Options, WithUnit, Words
from course.markup.raw_block import RawBlock
from course.scenarios import scenario_named

CHOICE = re.compile(r"[-*+]\s+\[([ xX]?)\]\s+(.+)")
WEIGHTED = re.compile(r"(.*?)\s*\((\d+(?:\.\d+)?) ?(?:points?|pts?)\)\.?")


class ExerciseOptions(Options):
    id: str = ""
    points: Annotated[float, WithUnit, Field(ge=0, le=10_000)] = 0
    rubric: Words = ()


class QuestionOptions(ExerciseOptions):
    code: bool = False


class TaskOptions(Options):
    scenario: str = ""
    arm: str = "crowded"
    dials: dict[str, int] = Field(default_factory=dict)


class SortOptions(ExerciseOptions, TaskOptions):
    pass


class ChallengeOptions(SortOptions):
    budget: Annotated[int, WithUnit, Field(gt=0)] | None = None
    seeds: Annotated[int, Field(ge=1, le=20)] = 3


def worksheet(block: RawBlock) -> Exercise:
    return _exercise(block, block.options(ExerciseOptions))


def question(block: RawBlock) -> Exercise:
    options = block.options(QuestionOptions)
    return replace(_exercise(block, options), code=options.code)


def split_choices(block: RawBlock) -> tuple[RawBlock, tuple[Choice, ...]]:
    """Separate the options from the prompt, since their ticks give away the answer."""
    matches = [CHOICE.fullmatch(line.strip()) for line in block.lines]
    choices = tuple(Choice(found[2], found[1].lower() == "x") for found in matches if found)
    lines = ["" if found else line for line, found in zip(block.lines, matches, strict=True)]
    return replace(block, lines=lines), choices


def choice(block: RawBlock) -> Exercise:
    prompt, choices = split_choices(block)
    exercise = _exercise(prompt, block.options(ExerciseOptions))
    if len({option.text for option in choices}) < max(2, len(choices)):
        raise BadInputError('A choice needs two or more different options, like "- [ ] text".')
    if not any(option.is_right for option in choices):
        raise BadInputError('Tick the right option, like "- [x] text".')
    return replace(exercise, choices=choices)


def sort(block: RawBlock) -> Exercise:
    options = block.options(SortOptions)
    return replace(_exercise(block, options), task=task_of(options, to_sort=True))


def challenge(block: RawBlock) -> Exercise:
    options = block.options(ChallengeOptions)
    exercise = _exercise(block, options)
    if options.budget is None:
        raise BadInputError('A challenge needs a "budget:", in tokens.')
    return replace(
        exercise, task=replace(task_of(options), budget=options.budget, seeds=options.seeds)
    )


def task_of(options: TaskOptions, *, to_sort: bool = False) -> Task:
    scenario = scenario_named(options.scenario)
    if to_sort and scenario.needs is None:
        raise BadInputError(f"{scenario.name} has no ground truth to sort against.")
    return Task(scenario, Arm.parse(scenario, options.arm), scenario.settle_dials(options.dials))


def _exercise(block: RawBlock, options: ExerciseOptions) -> Exercise:
    body, inner = block.contents("answer")
    return Exercise(
        id=block.claim(options.id),
        kind=block.name,
        title=block.title or block.name.capitalize(),
        body=body,
        points=options.points,
        rubric=_rubric(options),
        answer=inner["answer"].body() if inner else (),
    )


def _rubric(options: ExerciseOptions) -> tuple[Criterion, ...]:
    """A criterion may end in "(3 points)". Those that do not share what is left equally."""
    stated = [(WEIGHTED.fullmatch(text), text) for text in options.rubric]
    left = options.points - sum(float(found[2]) for found, _ in stated if found)
    sharing = sum(not found for found, _ in stated)
    if stated and (left < -1e-9 or (left > 1e-9 and not sharing)):
        raise BadInputError(f"rubric: its points must add up to the exercise's {options.points:g}.")
    rubric = tuple(
        Criterion(found[1], float(found[2])) if found else Criterion(text, left / sharing)
        for found, text in stated
    )
    if len({criterion.text for criterion in rubric}) < len(rubric):
        raise BadInputError("rubric: two criteria have the same words.")
    return rubric
