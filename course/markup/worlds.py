"""The world that a block is set in: its scenario, its arm and its dials."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from course.agent.scenario import Scenario
from course.agent.state import Arm


@dataclass(frozen=True)
class WorldSpec:
    """The world that a sort or a challenge is set in."""

    scenario: Scenario
    arm: Arm
    dials: Mapping[str, int]
    budget: int | None = None
    seeds: int = 1
    check: Literal["model", "walls"] = "model"
    """What scores a challenge: runs on a model, or the walls of the walkthrough alone."""
