"""What a trial's runs add up to, and what that does and does not support."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from statistics import fmean

from course.agent.state import State
from course.lib.stats import exact_paired_p, wilson
from course.wall.wire import Json

SIGNIFICANCE = 0.05
FEWEST_PAIRS = 6
"""With fewer, p stays above 0.05 even if one arm wins every pair."""


@dataclass(frozen=True)
class Row:
    """One run, in brief. `outcome` is empty until it ends."""

    arm: str
    seed: int
    crowding: int | None
    outcome: str
    kind: str
    tokens_read: int
    largest_wall: int
    cost: float | None
    seconds: float
    model: str = ""
    """The title, which gains its quantisation once a local model has answered."""
    advised: bool = False
    replayed: bool = False
    """Whether any of its replies was replayed."""
    reason: str = ""

    @classmethod
    def of(cls, state: State) -> "Row":
        setup, transcript, verdict = state.setup, state.transcript, state.verdict
        return cls(
            arm=setup.arm.name,
            seed=setup.seed,
            crowding=next(iter(setup.dials.values()), None),
            outcome=verdict.outcome if verdict else "",
            kind=verdict.kind if verdict else "",
            tokens_read=transcript.tokens_read,
            largest_wall=max((it.wall.tokens for it in transcript.iterations), default=0),
            cost=transcript.cost,
            seconds=round(transcript.seconds, 3),
            model=transcript.origin.model,
            advised=transcript.is_advised,
            replayed=transcript.replayed_iterations > 0,
            reason=verdict.reason if verdict else "",
        )

    @property
    def is_judged(self) -> bool:
        return self.outcome in ("passed", "failed")


@dataclass(frozen=True)
class ArmTally:
    name: str
    passed: int
    failed: int
    errors: int
    cancelled: int
    chance: float | None
    interval: tuple[float, float] | None
    failures: dict[str, int]
    mean_tokens_read: int | None
    mean_largest_wall: int | None
    cost: float | None
    advised: int
    """How many of its runs were told how to do the task."""

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def rate(self) -> float | None:
        return self.passed / self.judged if self.judged else None


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    pairs: int
    only_a: int
    only_b: int
    p_value: float

    @property
    def sentence(self) -> str:
        if self.pairs < FEWEST_PAIRS:
            return (
                f"Too few runs to tell {self.a} from {self.b}: it takes at least {FEWEST_PAIRS} "
                f"seeds that both finished, and there {'is' if self.pairs == 1 else 'are'} "
                f"{self.pairs}."
            )
        (more, ahead), (fewer, behind) = sorted(
            [(self.only_a, self.a), (self.only_b, self.b)], key=lambda side: -side[0]
        )
        counts = (
            f"of {self.pairs} seeds, {more} passed only on {ahead} and {fewer} only on {behind} "
            f"(p = {self.p_value:.2g})"
        )
        if self.p_value < SIGNIFICANCE:
            return (
                f"The data supports {ahead} over {behind} for this model and task, and says "
                f"nothing of others: {counts}."
            )
        return (
            f"These runs show neither that {self.a} and {self.b} differ "
            f"nor that they are equal: {counts}."
        )


@dataclass(frozen=True)
class Tally:
    arms: list[ArmTally]
    comparisons: list[Comparison]

    @property
    def sentence(self) -> str:
        if self.comparisons:
            return self.comparisons[0].sentence
        return "With one arm there is nothing to compare: read its interval against its chance."

    def to_json(self) -> Json:
        return {
            "arms": {arm.name: asdict(arm) for arm in self.arms},
            "comparisons": [asdict(c) | {"sentence": c.sentence} for c in self.comparisons],
            "sentence": self.sentence,
        }


def tally(rows: Sequence[Row], chance: Callable[[str], float | None]) -> Tally:
    """Sum up runs by arm. The rows must share one setting of the dials, so no seed counts twice."""
    by_arm = {
        name: [r for r in rows if r.arm == name] for name in dict.fromkeys(r.arm for r in rows)
    }
    return Tally(
        [_arm(name, own, chance(name)) for name, own in by_arm.items()],
        [_compare(by_arm[a], by_arm[b]) for a, b in combinations(by_arm, 2)],
    )


def models_of(rows: Sequence[Row]) -> str:
    """The models that answered. A run that has not begun does not yet know its quantisation."""
    begun = [row for row in rows if row.tokens_read] or rows
    return ", ".join(dict.fromkeys(row.model for row in begun))


def _arm(name: str, rows: list[Row], chance: float | None) -> ArmTally:
    outcomes = Counter(row.outcome for row in rows)
    judged = [row for row in rows if row.is_judged]
    costs = [row.cost for row in rows if row.tokens_read]
    return ArmTally(
        name=name,
        passed=outcomes["passed"],
        failed=outcomes["failed"],
        errors=outcomes["error"],
        cancelled=outcomes["cancelled"],
        chance=chance,
        interval=wilson(outcomes["passed"], len(judged)),
        failures=dict(Counter(row.kind for row in rows if row.outcome == "failed")),
        mean_tokens_read=round(fmean(row.tokens_read for row in judged)) if judged else None,
        mean_largest_wall=round(fmean(row.largest_wall for row in judged)) if judged else None,
        cost=sum(filter(None, costs)) if costs and None not in costs else None,
        advised=sum(row.advised for row in rows),
    )


def _compare(first: list[Row], second: list[Row]) -> Comparison:
    a, b = (
        {r.seed: r.outcome == "passed" for r in rows if r.is_judged} for rows in (first, second)
    )
    pairs = Counter((a[seed], b[seed]) for seed in a.keys() & b.keys())
    only_a, only_b = pairs[True, False], pairs[False, True]
    p_value = exact_paired_p(only_a, only_b)
    return Comparison(first[0].arm, second[0].arm, pairs.total(), only_a, only_b, p_value)
