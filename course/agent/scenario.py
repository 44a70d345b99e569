"""What a scenario is: a seeded world, the formulations it comes in, and a checker."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any

from course.errors import BadInputError, unknown
from course.wall.blocks import Block
from course.wall.policy import Policy
from course.wall.transcript import Need, Verdict
from course.wall.wire import Json

World = Any
"""A JSON object whose keys never change. Each scenario gives it a shape, usually a TypedDict."""

Step = str | tuple[str, dict[str, object]]
"""Some words, or a tool's name and its arguments."""


class ToolError(Exception):
    """A tool declines. The message becomes its result, and the agent may try again."""


@dataclass(frozen=True)
class Result:
    text: str
    brief: str | None = None


@dataclass(frozen=True)
class Tool:
    """`run(world, **arguments)` does the work, and may change the world."""

    name: str
    description: str
    parameters: Mapping[str, Json]
    run: Callable[..., Result | str]
    _: KW_ONLY
    optional: tuple[str, ...] = ()
    edits: bool = False
    cue: str = ""
    """How the last line of a constrained wall names this step. By default, "call NAME"."""
    applies: Callable[[World], bool] = lambda world: True
    """Whether calling it makes sense now. This narrows constrained decoding and the meter."""
    choices: Callable[[World], Mapping[str, Sequence[str]]] = lambda world: {}
    """Candidate values by parameter name. Constrained decoding allows those on the wall."""

    @property
    def schema(self) -> Json:
        return {
            "type": "object",
            "properties": dict(self.parameters),
            "required": [name for name in self.parameters if name not in self.optional],
            "additionalProperties": False,
        }


@dataclass(frozen=True)
class Agent:
    name: str
    instruction: str
    tools: tuple[Tool, ...] = ()
    cue: str = ""
    """As for a tool, when the agent has none to call."""


@dataclass(frozen=True)
class Dial:
    label: str
    low: int
    high: int
    default: int


def default_walls() -> dict[str, Policy]:
    return {
        "crowded": Policy(name="crowded", text="enhanced"),
        "lean": Policy(name="lean", results="brief", documents=1, chapters=1),
    }


@dataclass(frozen=True, kw_only=True)
class Scenario:
    name: str
    title: str
    make_world: Callable[[Random, Mapping[str, int]], World]
    task: Callable[[World], str]
    formulations: Mapping[str, tuple[Agent, ...]]
    """The default comes first. Agents act in turn: one's reply in words is the next one's brief."""
    check: Callable[[World, Sequence[Block]], Verdict]
    """Judges the world. It is given the blocks only so that it can point at its evidence."""
    finished: Callable[[World], bool] = lambda world: False
    material: Callable[[World], Iterable[Block]] = lambda world: ()
    needs: Callable[[World, str, Sequence[Block]], Iterable[Need]] | None = None
    """What the named agent's next step requires, beyond its instruction, task and tools."""
    walkthrough: Callable[[World, str], Iterable[Step]] = lambda world, formulation: ()
    """Typical steps up to the last decision. They preview a policy and price a trial."""
    chance: Callable[[str], float | None] = lambda formulation: None
    exhibit: Callable[[World], Json] = lambda world: {}
    walls: Mapping[str, Policy] = field(default_factory=default_walls)
    dials: Mapping[str, Dial] = field(default_factory=dict)
    """The first is the crowding dial."""
    presets: Mapping[str, str] = field(default_factory=dict)
    """Names that a lesson knows an arm by, keyed by arm."""
    max_iterations: int = 10

    @property
    def default_formulation(self) -> str:
        return next(iter(self.formulations))

    @property
    def crowding(self) -> Dial | None:
        return next(iter(self.dials.values()), None)

    def title_of(self, arm: str) -> str:
        return f"{arm} ({self.presets[arm]})" if arm in self.presets else arm

    def settle_dials(self, chosen: Mapping[str, int]) -> dict[str, int]:
        for name, value in chosen.items():
            if name not in self.dials:
                raise BadInputError(unknown(f"{self.name} dial", name, self.dials))
            dial = self.dials[name]
            if not dial.low <= value <= dial.high:
                raise BadInputError(f"{name} must be from {dial.low} to {dial.high}, not {value}.")
        return {name: chosen.get(name, dial.default) for name, dial in self.dials.items()}


def result_id(blocks: Sequence[Block], tool: str) -> str:
    """The id of the latest answer from that tool, passing over refusals."""
    answers = (b for b in reversed(blocks) if b.kind == "result" and b.tool == tool)
    return next((block.id for block in answers if not block.text.startswith("Error:")), "")
