"""What the editor says of a task before any model reads it. This may run the task's tool."""

from dataclasses import dataclass, replace
from functools import cached_property

from course.agent.estimate import Estimate, estimate
from course.agent.models import PERSON, Model
from course.agent.state import Arm, Setup
from course.agent.tally import FEWEST_PAIRS
from course.agent.walkthrough import walk_through
from course.classroom.models import User
from course.cockpit.picture import Picture, draw, extent
from course.experiments.answers import TaskAnswers
from course.experiments.worksheet import STARTER_LINE
from course.lib.errors import BadInputError
from course.lib.fields import parse_int
from course.lib.sandbox import CodeError
from course.metering.allowed import price_of, ready_model, run_caps
from course.scenarios.tasks import fairness, tool
from course.scenarios.tasks.scenario import scenario_of
from course.wall.meter import measure

MOST_SEEDS = 40
WALLS = ("crowded", "lean")
CONTROL = "empty"
STILL_THE_STARTER = "The tool is marked as the starter. Make it yours, then delete that comment."


@dataclass(frozen=True)
class ToolTrial:
    """What the tool returned when it was tried on the material, or how it failed."""

    result: str = ""
    error: str = ""


@dataclass(frozen=True)
class Plan:
    """The runs of an experiment with their estimate, or why it cannot be run."""

    setups: tuple[Setup, ...] = ()
    estimate: Estimate | None = None
    obstacle: str = ""


@dataclass(frozen=True)
class Preview:
    user: User
    name: str
    answers: TaskAnswers

    @cached_property
    def to_do(self) -> list[str]:
        """What must be put right before it can be run. The tool's faults stand beside its code."""
        return [error.message for error in self.answers.task.errors if error.field != "tool"]

    @cached_property
    def warnings(self) -> list[str]:
        task = self.answers.task
        warnings = [] if self.to_do else [w.message for w in fairness.warnings_for(task)]
        if STARTER_LINE in task.tool and not self.to_do:
            warnings.append(STILL_THE_STARTER)
        return warnings

    @property
    def unused_items(self) -> int:
        return sum(len(column.items_without_material) for column in self.answers.columns)

    @cached_property
    def walls(self) -> dict[str, Picture]:
        """Both walls on the first seed, to one scale. They show from the first needed line."""
        task = replace(self.answers.task, tool="")
        if task.errors:
            task = replace(task, task=task.task or "…", options=(), answer="…")
        if task.errors:
            return {}
        scenario, measures = scenario_of(task), {}
        for name in WALLS:
            walk = walk_through(Setup(scenario, Arm.parse(scenario, name), 1, {}, Model(PERSON)))
            measures[name] = measure(walk, walk.iterations[-1])
        scale = max(map(extent, measures.values()))
        return {name: draw(measured, scale) for name, measured in measures.items()}

    @cached_property
    def tool_trial(self) -> ToolTrial | None:
        task = self.answers.task
        if not task.tool:
            return None
        try:
            return ToolTrial(tool.result_of(task.tool, task.material))
        except CodeError as error:
            return ToolTrial(error=str(error))

    @cached_property
    def plan(self) -> Plan:
        try:
            setups = self._setups()
            return Plan(setups, estimate(setups, price_of(setups[0].model)))
        except BadInputError as error:
            return Plan(obstacle=str(error))

    @property
    def has_few_seeds(self) -> bool:
        return (parse_int(self.answers.seeds) or 0) < FEWEST_PAIRS

    def _setups(self) -> tuple[Setup, ...]:
        """The runs go seed by seed, so that an experiment cancelled half way has whole seeds."""
        if self.to_do:
            raise BadInputError(f"The task is not finished. {self.to_do[0]}")
        if self.tool_trial and self.tool_trial.error:
            raise BadInputError(f"Mend the tool, or run without it. {self.tool_trial.error}")
        if not 1 <= (seeds := parse_int(self.answers.seeds) or 0) <= MOST_SEEDS:
            raise BadInputError(f"Give a number of seeds from 1 to {MOST_SEEDS}.")
        scenario, model = scenario_of(self.answers.task, self.name), ready_model(self.user)
        arms = [Arm.parse(scenario, f"{w}+{f}") for f in scenario.formulations for w in WALLS]
        if self.answers.with_control:
            arms.append(Arm.parse(scenario, CONTROL))
        caps = run_caps()
        return tuple(
            Setup(scenario, arm, seed, {}, model, caps)
            for seed in range(1, seeds + 1)
            for arm in arms
        )
