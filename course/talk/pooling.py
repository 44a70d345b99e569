"""What the room's experiment has found so far."""

from dataclasses import dataclass
from statistics import median

from course.agent.tally import ArmTally, Tally, models_of, tally
from course.lab.models import Run
from course.talk.models import Demonstration, Way


@dataclass(frozen=True)
class Pool:
    source: str
    tally: Tally
    arms: list[tuple[ArmTally, float | None]]
    """Each with the median seconds that its finished runs took."""
    ended: int
    runs: int

    @property
    def uncounted(self) -> int:
        return sum(arm.errors + arm.cancelled for arm in self.tally.arms)


def pool_of(shown: Demonstration) -> Pool | None:
    """A seed that was dealt to two students counts once."""
    seats = shown.seats.all()
    held = Run.objects.filter(trial__in=seats.values("trial"), seed__in=seats.values("seed"))
    runs = list(held.defer("progress", "reply"))
    if not runs:
        return None
    rows, scenario = [run.row for run in runs], runs[0].setup.scenario
    formulations = {run.arm: run.setup_json["formulation"] for run in runs}
    found = tally(rows, lambda arm: scenario.chance(formulations[arm]))

    def seconds(arm: ArmTally) -> float | None:
        taken = [row.seconds for row in rows if row.arm == arm.name and row.is_judged]
        return median(taken) if taken else None

    arms = [(arm, seconds(arm)) for arm in found.arms]
    return Pool(source_of(shown, runs), found, arms, sum(bool(r.outcome) for r in rows), len(rows))


def source_of(shown: Demonstration, runs: list[Run]) -> str:
    if shown.way == Way.PLAYED:
        return "Played by the room"
    model, replayed = models_of([run.row for run in runs]), sum(run.replayed for run in runs)
    if shown.way == Way.DEALT:
        return f"Recorded · {model} · {runs[0].trial.created_at:%Y-%m-%d}"
    return f"Live · {model}" + f" · {replayed} of {len(runs)} runs with replayed replies" * bool(
        replayed
    )
