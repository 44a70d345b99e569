"""A trial as a page shows it: its progress, and its runs side by side if they are few."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from statistics import fmean

from django.urls import reverse
from django.utils import timezone

from course.agent.loop import next_iteration
from course.agent.models import PERSON
from course.agent.needs import with_needs
from course.agent.state import State
from course.agent.tally import models_of
from course.cockpit.comparison import Column, Side, compare
from course.cockpit.sides import side_of
from course.jobs import queue
from course.lab import runs
from course.lab.fork_changes import changes
from course.lab.models import Run, Trial, state_of

RECENT_RUNS = 20


@dataclass(frozen=True)
class TrialStatus:
    trial: Trial

    @cached_property
    def runs(self) -> list[Run]:
        return list(self.trial.runs.defer("progress", "reply"))

    @cached_property
    def unfinished(self) -> list[Run]:
        return [run for run in self.runs if not run.outcome]

    @property
    def finished(self) -> int:
        return len(self.runs) - len(self.unfinished)

    @property
    def can_resume(self) -> bool:
        return any(run.outcome in runs.RESUMABLE for run in self.runs)

    @property
    def stoppages(self) -> list[tuple[str, int]]:
        """Why runs ended without a verdict, and how many for each reason."""
        return Counter(run.reason for run in self.runs if run.outcome == "error").most_common(5)

    @property
    def replayed(self) -> int:
        return sum(run.replayed for run in self.runs)

    @property
    def models(self) -> str:
        return models_of([run.row for run in self.runs])

    @cached_property
    def original(self) -> State | None:
        """The run that this one is a fork of."""
        return state_of(self.trial.forked_from) if self.trial.forked_from else None

    @property
    def changes(self) -> list[str]:
        return changes(self.original, self.runs[0].state) if self.original else []

    @property
    def is_played(self) -> bool:
        return self.runs[0].setup.model.name == PERSON

    @property
    def is_side_by_side(self) -> bool:
        return len(self.runs) <= runs.MOST_SIDE_BY_SIDE and len({r.seed for r in self.runs}) == 1

    @property
    def columns(self) -> list[Column]:
        sides = [_side(run) for run in self.trial.runs.select_related("stored")]
        if self.original:
            address = reverse("transcript", args=[self.trial.forked_from])
            original = Side("The original", self.original.transcript, address)
            at = self.runs[0].state.steps_before + 1
            sides = [original, replace(sides[0], title=f"The fork, from iteration {at}")]
        return compare(sides)

    @cached_property
    def ahead(self) -> int | None:
        """How many runs must start before the next of these. None if none is waiting."""
        return queue.jobs_ahead(runs.JOB, [str(run.id) for run in self.unfinished])

    @property
    def is_queued(self) -> bool:
        return self.ahead is not None and not any(run.asked_at for run in self.unfinished)

    @property
    def minutes_to_start(self) -> int | None:
        """An estimate from the recent runs on this model. None until there have been some."""
        model = self.runs[0].setup_json["model"]
        judged = Run.objects.filter(outcome__in=("passed", "failed"), replayed=False)
        timings = judged.order_by("-id").values_list("setup_json", "seconds")[:RECENT_RUNS]
        seconds = [taken for setup, taken in timings if setup["model"] == model]
        width = queue.LANES[runs.lane_of(self.runs[0])] * max(self.workers, 1)
        return ceil(((self.ahead or 0) + 1) * fmean(seconds) / width / 60) if seconds else None

    @cached_property
    def workers(self) -> int:
        return queue.live_workers()


def _side(run: Run) -> Side:
    side = side_of(run.state, run.stored.get_absolute_url())
    if run.asked_at is None:
        return side
    side = replace(side, reading_for=int((timezone.now() - run.asked_at).total_seconds()))
    if run.setup.runs_code:  # The wall is stored with its reply. Building it here would run code.
        return side
    return replace(side, reading=with_needs(run.state, next_iteration(run.state)))
