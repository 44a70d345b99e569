"""The `///` blocks: boxes, speaker notes, exercises, polls, labs and instruments."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from course.agent.models import PERSON, Model
from course.agent.policy_check import warnings_for
from course.agent.state import Arm, Setup
from course.lib.errors import BadInputError, unknown
from course.markup import challenges, code, exercises, includes, polls
from course.markup.lesson import Box, Element, Instrument, Lab, Notes
from course.markup.options import Options, Words
from course.markup.passages import Node
from course.markup.raw_block import RawBlock
from course.markup.source import Source
from course.wall.policy import Policy


class LabOptions(Options):
    id: str = ""
    scenario: str = ""
    arms: Words = ("crowded", "lean")
    seed: Annotated[int, Field(ge=0)] = 1
    prediction: str = ""
    dials: dict[str, int] = Field(default_factory=dict)
    policies: dict[str, dict[str, Any]] = Field(default_factory=dict)


def read_block(node: Node, source: Source) -> Element | None:
    block = RawBlock.of(node, source)
    if block.name not in READERS:
        source.error(node.line, unknown("block", block.name, READERS))
        return None
    try:
        return READERS[block.name](block)
    except BadInputError as error:
        source.error(node.line, str(error))
        return None


def _box(block: RawBlock) -> Box:
    block.options(Options)
    return Box(block.name, block.title, block.body())


def _notes(block: RawBlock) -> Notes:
    block.options(Options)
    return Notes(block.body())


def _instrument(block: RawBlock) -> Instrument:
    block.options(Options)
    title = block.title or block.name.capitalize()
    return Instrument(block.source.fresh_id(title, block.line), block.name, title, block.body())


def _lab(block: RawBlock) -> Lab:
    options = block.options(LabOptions)
    id, body = block.claim(options.id), block.body()
    scenario = block.source.scenario(options.scenario)
    policies = {name: _policy(name, rules) for name, rules in options.policies.items()}
    arms = tuple(Arm.parse(scenario, arm, policies) for arm in options.arms)
    if not arms:
        raise BadInputError("arms: name at least one, like [crowded, lean].")
    dials = scenario.settle_dials(options.dials)
    for policy in policies.values():
        for warning in warnings_for(
            Setup(scenario, Arm.of(scenario, policy), 1, dials, Model(PERSON))
        ):
            block.source.warn(block.line, f'Policy "{policy.name}": {warning}')
    if options.prediction and options.prediction not in block.source.polls:
        raise BadInputError(unknown("earlier poll", options.prediction, block.source.polls))
    title = block.title or "Lab"
    return Lab(id, title, body, scenario, arms, dials, options.seed, policies, options.prediction)


def _policy(name: str, rules: dict[str, Any]) -> Policy:
    try:
        return Policy.from_json(rules | {"name": name})
    except BadInputError as error:
        raise BadInputError(f'Policy "{name}": {error}') from error


READERS: dict[str, Callable[[RawBlock], Element | None]] = {
    "box": _box,
    "principle": _box,
    "steps": _box,
    "discussion": _box,
    "notes": _notes,
    "worksheet": exercises.worksheet,
    "question": exercises.question,
    "choice": exercises.choice,
    "sort": exercises.sort,
    "code": code.code,
    "challenge": challenges.challenge,
    "lab": _lab,
    "poll": polls.poll,
    "source": includes.source,
    "calculator": _instrument,
    "thoughts": _instrument,
}
