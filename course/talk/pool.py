"""The pooled result of a room's experiment."""

from dataclasses import asdict, dataclass, replace
from statistics import median
from typing import Self

from django.db.models import QuerySet

from course.agent.tally import ArmTally, models_of, tally
from course.lab.models import Run
from course.lib.errors import BadInputError
from course.lib.stats import wilson
from course.talk.models import Demonstration, Way
from course.wall.wire import Json


@dataclass(frozen=True)
class PooledArm:
    name: str
    passed: int
    failed: int
    chance: float | None
    seconds: float | None
    """The median over its runs that have a verdict."""

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def rate(self) -> float | None:
        return self.passed / self.judged if self.judged else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return wilson(self.passed, self.judged)


@dataclass(frozen=True)
class Pool:
    """It holds totals only, so a stored copy says nothing about any one student."""

    way: str
    source: str
    sentence: str
    arms: list[PooledArm]
    students: int
    runs: int
    ended: int

    @property
    def uncounted(self) -> int:
        """Runs that ended with no verdict."""
        return self.ended - sum(arm.judged for arm in self.arms)

    def to_json(self) -> Json:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return replace(cls(**data), arms=[PooledArm(**arm) for arm in data["arms"]])


def pooled_runs(demonstration: Demonstration) -> QuerySet[Run]:
    """A seed that was dealt to two students counts once."""
    seats = demonstration.seats.all()
    runs = Run.objects.filter(trial__in=seats.values("trial"), seed__in=seats.values("seed"))
    return runs.defer("progress", "reply")


def pool_of(demonstration: Demonstration) -> Pool | None:
    runs = list(pooled_runs(demonstration))
    if not runs:
        return None
    rows, first_runs = [run.row for run in runs], {run.arm: run for run in reversed(runs)}
    totals = tally(rows, lambda arm: _chance(first_runs[arm]))

    def pooled(arm: ArmTally) -> PooledArm:
        taken = [row.seconds for row in rows if row.arm == arm.name and row.is_judged]
        seconds = median(taken) if taken else None
        return PooledArm(arm.name, arm.passed, arm.failed, arm.chance, seconds)

    return Pool(
        way=demonstration.way,
        source=source_of(demonstration, runs),
        sentence=totals.sentence,
        arms=list(map(pooled, totals.arms)),
        students=demonstration.seats.count(),
        runs=len(rows),
        ended=sum(bool(row.outcome) for row in rows),
    )


def source_of(demonstration: Demonstration, runs: list[Run]) -> str:
    if demonstration.way == Way.PLAYED:
        return "Played by the room"
    model, replayed = models_of([run.row for run in runs]), sum(run.replayed for run in runs)
    if demonstration.way == Way.DEALT:
        return f"Recorded · {model} · {runs[0].trial.created_at:%Y-%m-%d}"
    replays = f" · {replayed} of {len(runs)} runs with replayed replies" if replayed else ""
    return f"Live · {model}{replays}"


def _chance(run: Run) -> float | None:
    try:
        return run.setup.scenario.chance(run.setup_json["formulation"])
    except BadInputError:  # The instructor has since removed this scenario.
        return None
