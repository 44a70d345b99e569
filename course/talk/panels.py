"""The parts of a slide that change while it is up, as one device sees them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from uuid import UUID

from course.agent.estimate import Estimate
from course.classroom.models import User
from course.cockpit.comparison import Column, compare
from course.cockpit.sides import recorded_runs, side_of
from course.lab.models import Trial
from course.lab.trial_status import TrialStatus
from course.markup.lesson import Lab, Poll
from course.metering.allowed import AllowedModels
from course.talk import experiments, polls
from course.talk.models import Demonstration, Round, Seat, Talk, Way
from course.talk.pooling import Pool, pool_of, source_of
from course.wall.wire import Json


@dataclass
class PollPanel:
    talk: Talk
    poll: Poll
    user: User | None

    @cached_property
    def rounds(self) -> list[Round]:
        return list(self.talk.rounds.filter(poll_id=self.poll.id))

    @property
    def latest(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @cached_property
    def asked(self) -> Json:
        return self.latest.asked if self.latest else polls.as_asked(self.poll)

    @cached_property
    def results(self) -> polls.Results | None:
        return polls.results(self.rounds)

    @property
    def votes(self) -> int:
        return self.latest.votes.count() if self.latest else 0

    @cached_property
    def own_keys(self) -> list[str]:
        vote = self.latest.votes.filter(voter=self.user).first() if self.latest else None
        return vote.keys if vote else []


@dataclass
class LabPanel:
    talk: Talk
    lab: Lab
    user: User | None

    @cached_property
    def shown(self) -> Demonstration:
        return self.talk.demonstrations.filter(lab_id=self.lab.id).first() or Demonstration()

    @property
    def view(self) -> str:
        shown = self.shown
        if shown.shows_recording:
            return "recording"
        return "ready" if shown.view == "runs" and not shown.pair_id else shown.view

    @property
    def columns(self) -> list[Column]:
        pair = self.shown.pair
        if self.view != "runs" or pair is None:
            return recorded_runs(self.lab)
        return _columns(pair.id, tuple(pair.runs.values_list("revision", "asked_at")))

    @cached_property
    def students(self) -> int:
        return self.talk.attendances.count()

    @cached_property
    def expected(self) -> Estimate | None:
        return experiments.expected(self.lab, self.students)

    @cached_property
    def dealable(self) -> list[Trial]:
        return experiments.dealable(self.talk, self.lab)

    @cached_property
    def pool(self) -> Pool | None:
        return pool_of(self.shown) if self.shown.way else None

    @cached_property
    def prediction(self) -> polls.Results | None:
        """Starting the experiment is what reveals it."""
        rounds = self.talk.rounds.filter(poll_id=self.lab.prediction, is_open=False)
        return polls.results(list(rounds), most=1) if self.shown.way else None

    @property
    def is_left_out(self) -> bool:
        return self.shown.way == Way.LIVE and AllowedModels().withholds_from(self.user)

    @cached_property
    def seat(self) -> Seat | None:
        return self.shown.seats.filter(user=self.user).first() if self.shown.way else None

    @property
    def own_columns(self) -> list[Column]:
        if self.seat is None:
            return []
        own = list(self.seat.trial.runs.filter(seed=self.seat.seed).select_related("stored"))
        sides = (side_of(run.state, "") for run in own)
        if self.shown.way == Way.DEALT:
            return compare([replace(s, source=source_of(self.shown, own)) for s in sides])
        return compare(list(sides))


@lru_cache(maxsize=16)
def _columns(trial: UUID, stamp: object) -> list[Column]:
    """A whole hall asks for the same pair after every iteration."""
    return TrialStatus(Trial(id=trial)).columns
