"""What one device adds to the room's scene: a follower's own vote and seed, or the controls."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from course.agent.estimate import Estimate, estimate
from course.agent.state import Setup
from course.classroom.models import User
from course.cockpit.comparison import Column, compare
from course.cockpit.sides import side_of
from course.lab.models import Run, Trial
from course.metering.allowed import AllowedModels, price_of
from course.talk import experiments
from course.talk.models import Round, Seat, Talk, Vote, Way
from course.talk.pool import pooled_runs, source_of
from course.talk.scene import LabScene, PollScene

MOST_FAULTS = 2


@dataclass
class OwnVote:
    scene: PollScene
    user: User | None

    @cached_property
    def keys(self) -> list[str]:
        vote = Vote.objects.filter(round=self.scene.round_id, voter=self.user).first()
        return vote.keys if vote and self.user else []

    @property
    def description(self) -> str:
        options = self.scene.options
        if not self.keys:
            return ""
        if options.is_sort:
            return f"{len(self.keys)} of {len(options.lines)} lines sorted"
        return f"“{options.lines[int(self.keys[0])].text}”"


@dataclass
class PollControls:
    rounds: list[Round]

    @cached_property
    def votes(self) -> int:
        return self.rounds[-1].votes.count() if self.rounds else 0

    @property
    def hands(self) -> dict[str, int]:
        return self.rounds[-1].hands if self.rounds else {}

    @property
    def is_empty(self) -> bool:
        return bool(self.rounds) and not self.votes and not self.hands


@dataclass
class OwnSeat:
    scene: LabScene
    user: User | None

    @cached_property
    def seat(self) -> Seat | None:
        shown = self.scene.demonstration
        return shown.seats.filter(user=self.user).first() if shown.way else None

    @property
    def is_left_out(self) -> bool:
        way = self.scene.demonstration.way
        return way == Way.LIVE and AllowedModels().withholds_from(self.user)

    @cached_property
    def columns(self) -> list[Column]:
        if self.seat is None:
            return []
        shown = self.scene.demonstration
        own = list(self.seat.trial.runs.filter(seed=self.seat.seed).select_related("stored"))
        sides = [side_of(run.state, "") for run in own]
        if shown.way == Way.DEALT:
            sides = [replace(side, source=source_of(shown, own)) for side in sides]
        return compare(sides)


@dataclass
class LabControls:
    scene: LabScene
    talk: Talk

    @cached_property
    def students(self) -> int:
        return self.talk.attendances.count()

    @cached_property
    def live_setups(self) -> list[Setup]:
        return experiments.live_setups(self.scene.lab, self.students)

    @property
    def runs_code(self) -> bool:
        """If so, the page fetches the estimate apart, so that the hall's panel runs no code."""
        return any(setup.runs_code for setup in self.live_setups)

    @cached_property
    def expected(self) -> Estimate | None:
        setups = self.live_setups
        return estimate(setups, price_of(setups[0].model)) if setups else None

    @cached_property
    def dealable(self) -> list[Trial]:
        return experiments.dealable(self.talk, self.scene.lab)

    @property
    def faults(self) -> list[tuple[str, int]]:
        """Why runs on the slide ended in an error, such as a refused key, and how many did."""
        shown = self.scene.demonstration
        if self.scene.view == "runs":
            runs = Run.objects.filter(trial=shown.pair_id)
        elif self.scene.view == "experiment" and shown.way:
            runs = pooled_runs(shown)
        else:
            return []
        reasons = runs.filter(outcome="error").values_list("reason", flat=True)
        return Counter(reasons).most_common(MOST_FAULTS)
