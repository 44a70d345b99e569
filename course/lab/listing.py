"""A person's latest trials, each with its seeds, model and results."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet

from course.classroom.access import own_work
from course.classroom.models import User
from course.lab.models import Run, Trial

LISTED = 30


@dataclass(frozen=True)
class TrialRow:
    trial: Trial
    runs: list[Run]

    @property
    def worlds(self) -> str:
        first, last = self.runs[0].seed, self.runs[-1].seed
        seeds = f"seed {first}" if first == last else f"seeds {first} to {last}"
        settings = (run.setup_json["dials"].items() for run in self.runs)
        dials = dict.fromkeys(f"{value} {name}" for dials in settings for name, value in dials)
        return ", ".join((seeds, *dials))

    @property
    def model(self) -> str:
        return self.runs[-1].model or "played by you"

    @property
    def results(self) -> list[str]:
        """One line for each arm, with how its runs ended."""
        lines = []
        for arm in dict.fromkeys(run.arm for run in self.runs):
            ends = Counter(run.outcome or "unfinished" for run in self.runs if run.arm == arm)
            counts = (end if ends.total() == 1 else f"{n} {end}" for end, n in ends.items())
            lines.append(f"{arm}: {', '.join(counts)}")
        return lines


def brief_runs() -> QuerySet[Run]:
    """Runs without their large JSON fields, for pages that need only how they ended."""
    return Run.objects.defer("progress", "reply", "setup_json")


def latest(owner: User | None) -> list[TrialRow]:
    runs = Prefetch("runs", Run.objects.defer("progress", "reply"))
    trials = Trial.objects.filter(own_work(owner)).order_by("-created_at").prefetch_related(runs)
    return [TrialRow(trial, list(trial.runs.all())) for trial in trials[:LISTED]]
