"""Everything a run is, between two calls. It converts to and from plain JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from course.agent.models import Model
from course.agent.scenario import Agent, Scenario, World
from course.errors import BadInputError, unknown
from course.wall.blocks import Block
from course.wall.policy import Policy
from course.wall.transcript import Transcript, Verdict
from course.wall.wire import Json


@dataclass(frozen=True)
class Arm:
    policy: Policy
    formulation: str
    name: str

    @classmethod
    def of(cls, scenario: Scenario, policy: Policy, formulation: str = "") -> Self:
        formulation = formulation or scenario.default_formulation
        if formulation not in scenario.formulations:
            raise BadInputError(unknown("formulation", formulation, scenario.formulations))
        is_default = formulation == scenario.default_formulation
        return cls(policy, formulation, policy.name + ("" if is_default else f"+{formulation}"))

    @classmethod
    def parse(
        cls, scenario: Scenario, name: str, extra: Mapping[str, Policy] | None = None
    ) -> Self:
        """`lean` or `lean+filter`. `extra` holds policies beyond the scenario's own."""
        wall, _, formulation = (part.strip() for part in name.partition("+"))
        policies = {**scenario.walls, **(extra or {})}
        if wall not in policies:
            raise BadInputError(unknown("wall", wall, policies))
        return cls.of(scenario, policies[wall], formulation)


@dataclass(frozen=True)
class Caps:
    """The most that one run may take. None leaves it to the scenario, or the model."""

    iterations: int | None = None
    output_tokens: int | None = None
    seconds: int | None = None


@dataclass(frozen=True)
class Setup:
    scenario: Scenario
    arm: Arm
    seed: int
    dials: Mapping[str, int]
    model: Model
    caps: Caps = field(default_factory=Caps)

    @property
    def parameters(self) -> Json:
        parameters = self.model.parameters
        if self.caps.output_tokens and "max_tokens" in parameters:
            parameters["max_tokens"] = min(parameters["max_tokens"], self.caps.output_tokens)
        return parameters

    @property
    def max_iterations(self) -> int:
        own = self.scenario.max_iterations
        return min(own, self.caps.iterations or own)

    def to_json(self) -> Json:
        return {
            "scenario": self.scenario.name,
            "policy": self.arm.policy.to_json(),
            "formulation": self.arm.formulation,
            "seed": self.seed,
            "dials": dict(self.dials),
            "model": self.model.name,
            "caps": asdict(self.caps),
        }

    @classmethod
    def from_json(cls, data: Json, scenario: Scenario) -> Self:
        arm = Arm.of(scenario, Policy.from_json(data["policy"]), data["formulation"])
        model, caps = Model(data["model"]), Caps(**data["caps"])
        return cls(scenario, arm, data["seed"], data["dials"], model, caps)


@dataclass(frozen=True)
class Checkpoint:
    """What it takes to undo one iteration."""

    turn: int
    blocks: int
    overwritten: Json
    """The earlier values of those parts of the world that the iteration changed."""


@dataclass(frozen=True)
class State:
    setup: Setup
    world: World
    transcript: Transcript
    turn: int = 0
    """Which of the formulation's agents is acting."""
    steps_before: int = 0
    """In a fork, how many iterations its ancestors had taken."""
    checkpoints: tuple[Checkpoint, ...] = ()

    @property
    def agents(self) -> tuple[Agent, ...]:
        return self.setup.scenario.formulations[self.setup.arm.formulation]

    @property
    def agent(self) -> Agent:
        return self.agents[self.turn]

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.transcript.blocks

    @property
    def verdict(self) -> Verdict | None:
        return self.transcript.verdict

    def with_blocks(self, *blocks: Block) -> Self:
        return replace(self, transcript=replace(self.transcript, blocks=self.blocks + blocks))

    def ended(self, verdict: Verdict) -> Self:
        exhibit = self.setup.scenario.exhibit(self.world)
        return replace(self, transcript=replace(self.transcript, verdict=verdict, exhibit=exhibit))

    def to_json(self) -> Json:
        parts = {"setup": self.setup.to_json(), "transcript": self.transcript.to_json()}
        return parts | self.progress_json()

    def progress_json(self) -> Json:
        return {
            "world": self.world,
            "turn": self.turn,
            "steps_before": self.steps_before,
            "checkpoints": [asdict(checkpoint) for checkpoint in self.checkpoints],
        }

    @classmethod
    def from_json(cls, data: Json, scenario: Scenario) -> Self:
        setup = Setup.from_json(data["setup"], scenario)
        transcript = Transcript.from_json(data["transcript"])
        checkpoints = tuple(Checkpoint(**checkpoint) for checkpoint in data["checkpoints"])
        return cls(
            setup, data["world"], transcript, data["turn"], data["steps_before"], checkpoints
        )
