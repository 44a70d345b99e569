"""What some runs will take, said before they start."""

from collections.abc import Sequence
from dataclasses import dataclass

from course.agent.prices import list_price
from course.agent.state import Setup
from course.agent.walkthrough import walk_through
from course.wall.meter import reread
from course.wall.turns import Price
from course.wording import counted

WRITTEN_PER_ITERATION = 60
# The embedded model on two cores, in counted tokens. See docs/performance.md.
READ_PER_SECOND = 22
SECONDS_TO_WRITE = 4
SECONDS_A_HOSTED_CALL = 3  # An assumption, and said to be one wherever it is shown.


@dataclass(frozen=True)
class Estimate:
    runs: int
    tokens_read: int
    cost: float | None
    minutes: int | None
    calls: int

    def minutes_hosted(self, at_once: int = 8) -> int:
        return max(1, round(self.calls * SECONDS_A_HOSTED_CALL / at_once / 60))

    def __str__(self) -> str:
        runs = counted(self.runs, "run")
        if self.minutes is not None:
            price = f"It is free, and takes about {self.minutes} min on two cores."
        elif self.cost is None:
            price = "The price of this model is unknown."
        else:
            price = f"That is about ${max(self.cost, 0.01):,.2f}."
        return f"{runs} will read about {round(self.tokens_read, -2):,} tokens. {price}"


def estimate(setups: Sequence[Setup], price: Price | None = None) -> Estimate:
    """From one walkthrough of each arm and dial. An agent that wanders will take more."""
    keys = [(setup.arm.name, *setup.dials.values()) for setup in setups]
    walks = {
        key: walk_through(setup) for key, setup in dict(zip(keys, setups, strict=True)).items()
    }
    read = sum(walks[key].tokens_read for key in keys)
    iterations = sum(len(walks[key].iterations) for key in keys)
    uncached = read - sum(sum(reread(walks[key])) for key in keys)
    model = setups[0].model
    price = price or list_price(model)
    seconds = uncached / READ_PER_SECOND + iterations * SECONDS_TO_WRITE
    return Estimate(
        runs=len(setups),
        tokens_read=read,
        cost=price.of(read, iterations * WRITTEN_PER_ITERATION) if price else None,
        minutes=max(1, round(seconds / 60)) if model.file else None,
        calls=iterations,
    )
