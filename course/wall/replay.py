"""What a policy would have made of a transcript's walls, had the decisions stayed the same."""

from dataclasses import dataclass, replace
from functools import lru_cache

from course.wall.assemble import assemble
from course.wall.blocks import Wall
from course.wall.meter import measure
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE, Price
from course.wall.tokens import count_tokens
from course.wall.transcript import Transcript

MOST_WALLS = 60


@dataclass(frozen=True)
class Saving:
    before: int
    after: int
    missing: int
    """Needed things that the policy would have kept off a wall."""
    is_estimate: bool
    cost_before: float
    """Dollars for the reading alone, with no cache."""
    cost_after: float
    cached_cost_before: float
    cached_cost_after: float

    @property
    def saved(self) -> int:
        return self.before - self.after

    @property
    def costs_more_with_cache(self) -> bool:
        """A policy that edits the start of a wall has the rest read again at full price."""
        return self.cached_cost_after > self.cached_cost_before * 1.005


def replay(transcript: Transcript, policy: Policy, price: Price = EXAMPLE_PRICE) -> Saving:
    """A long log is sampled evenly, with every iteration that someone has marked."""
    iterations = transcript.iterations
    stride = max(1, -(-len(iterations) // MOST_WALLS))
    counts = {
        p.block.text: p.tokens for p in iterations[-1].wall.placements if p.text == p.block.text
    }

    @lru_cache(maxsize=2)
    def rebuilt(index: int) -> Wall:
        blocks = [placement.block for placement in iterations[index].wall.placements]
        return assemble(
            blocks,
            policy,
            task=" ".join(block.text for block in blocks if block.kind == "user"),
            agent=iterations[index].agent,
            count=lambda text: counts.get(text) or count_tokens(text),
        )

    before = after = missing = 0
    cached_before = cached_after = 0.0
    for index, iteration in enumerate(iterations):
        if not index % stride:
            earlier = (iterations[index - 1].wall, rebuilt(index - 1)) if index else (None, None)
            before, after = before + iteration.wall.tokens, after + rebuilt(index).tokens
            cached_before += price.with_cache(iteration.wall, earlier[0])
            cached_after += price.with_cache(rebuilt(index), earlier[1])
        if iteration.needs:
            missing += len(measure(transcript, replace(iteration, wall=rebuilt(index))).missing)
    total = transcript.tokens_read
    scale = total / before if before else 0
    return Saving(
        before=total,
        after=round(after * scale),
        missing=missing,
        is_estimate=stride > 1,
        cost_before=price.of(total, 0),
        cost_after=price.of(after * scale, 0),
        cached_cost_before=cached_before * scale,
        cached_cost_after=cached_after * scale,
    )
