"""Estimate what a policy would have saved on a transcript, assuming the same decisions."""

from dataclasses import dataclass, replace
from functools import lru_cache

from course.wall.assemble import assemble
from course.wall.blocks import Wall
from course.wall.meter import measure
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE, Price
from course.wall.tokens import count_tokens
from course.wall.transcript import Transcript

MAX_SAMPLED_WALLS = 60


@dataclass(frozen=True)
class Saving:
    """The tokens read and their cost, as the transcript ran (before) and under a policy (after)."""

    before: int
    after: int
    missing: int
    """The number of needs that the policy's walls would have failed to meet."""
    is_estimate: bool
    cost_before: float
    """The cost of the input tokens alone, in dollars, with no cache."""
    cost_after: float
    cached_cost_before: float
    cached_cost_after: float

    @property
    def saved(self) -> int:
        return self.before - self.after

    @property
    def costs_more_with_cache(self) -> bool:
        """Whether the policy loses money by changing a wall's start, which spoils the cache."""
        return self.cached_cost_after > self.cached_cost_before * 1.005


def replay(transcript: Transcript, policy: Policy, price: Price = EXAMPLE_PRICE) -> Saving:
    """Rebuild a transcript's walls under `policy`, and compare the totals.

    For a long log, tokens and costs are scaled up from an even sample of the walls. Missing needs
    are counted on every iteration that has needs.
    """
    iterations = transcript.iterations
    stride = max(1, -(-len(iterations) // MAX_SAMPLED_WALLS))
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
