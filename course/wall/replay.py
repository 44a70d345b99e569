"""Work out what a policy would have saved on a transcript, assuming the same decisions.

Each wall, as it was sent, goes through the real assembler. A long transcript would take time
quadratic in its length, so there a sample of the walls is rebuilt and the saving is scaled up.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from course.wall.assemble import assemble
from course.wall.blocks import Block, Placement, Wall
from course.wall.growth import Step, steps_of
from course.wall.meter import measure
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE, Price, unchanged_start
from course.wall.tokens import count_tokens
from course.wall.transcript import Transcript

MAX_WORK = 20_000
"""How many blocks are assembled for one policy, over all walls, before they are sampled."""
WORK_OF_A_WALL = 100
"""What a wall costs beside its blocks. A Python policy starts a sandbox for each."""
FEWEST_SAMPLED = 4
LATEST_REQUESTS, MAX_REQUEST_CHARS = 9, 20_000


@dataclass(frozen=True)
class Saving:
    """The tokens read and their cost, as the transcript ran (before) and under a policy (after)."""

    before: int
    after: int
    missing: int
    """The number of needs that the real walls met, and the policy's would not have."""
    is_estimate: bool
    cost_before: float
    """The cost of the input tokens alone, in dollars, with no cache."""
    cost_after: float
    cached_cost_before: float
    cached_cost_after: float
    uncached_before: int
    """The tokens that follow each wall's first change, which no cache can supply."""
    uncached_after: int

    @property
    def saved(self) -> int:
        return self.before - self.after

    @property
    def costs_more_with_cache(self) -> bool:
        """Whether the policy loses money by changing a wall's start, which spoils the cache."""
        return self.cached_cost_after > self.cached_cost_before * 1.005


class Reading(NamedTuple):
    """What was read, the part that no cache could supply, and its cost with a cache."""

    tokens: float
    uncached: float
    cached_cost: float


@dataclass(frozen=True)
class Replayer:
    """Tries policies on one transcript. They all meet the same sample of its walls."""

    transcript: Transcript
    price: Price = EXAMPLE_PRICE
    max_work: float = MAX_WORK

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(self.transcript)

    def saving(self, policy: Policy) -> Saving:
        @lru_cache(maxsize=2)
        def rebuilt(step: Step) -> Wall:
            return self._rebuild(step, policy)

        before = after = self.total
        for step, weight in self._sample:
            earlier = rebuilt(step.previous) if step.previous else None
            wall = rebuilt(step)
            was, now = self._as_sent(step), self._reading(wall, unchanged_start(earlier, wall))
            changes = zip(after, was, now, strict=True)
            after = Reading(*(total + weight * (new - old) for total, old, new in changes))
        after = Reading(*(max(total, 0) for total in after))
        marked = (step for step in self.steps if step.iteration.needs)
        return Saving(
            before=round(before.tokens),
            after=round(after.tokens),
            missing=sum(self._needs_lost(step, rebuilt(step)) for step in marked),
            is_estimate=len(self._sample) < len(self.steps),
            cost_before=self.price.of(before.tokens, 0),
            cost_after=self.price.of(after.tokens, 0),
            cached_cost_before=before.cached_cost,
            cached_cost_after=after.cached_cost,
            uncached_before=round(before.uncached),
            uncached_after=round(after.uncached),
        )

    @cached_property
    def total(self) -> Reading:
        readings = [Reading(0, 0, 0), *map(self._as_sent, self.steps)]
        return Reading(*map(sum, zip(*readings, strict=True)))

    def _as_sent(self, step: Step) -> Reading:
        return self._reading(step.iteration.wall, step.carried_tokens)

    def _reading(self, wall: Wall, unchanged: int) -> Reading:
        cost = self.price.with_unchanged(wall.tokens, unchanged)
        return Reading(wall.tokens, wall.tokens - unchanged, cost)

    @cached_property
    def _sample(self) -> list[tuple[Step, float]]:
        """The steps to rebuild, each with the number of steps that it stands for."""
        work = sum(len(step.iteration.wall.placements) + WORK_OF_A_WALL for step in self.steps)
        if work <= self.max_work:
            return [(step, 1) for step in self.steps]
        strata = _strata(self.steps)
        # A sampled step takes two walls: its own, and the one that filled the cache.
        size = max(int(len(self.steps) * self.max_work / work / 2 / len(strata)), FEWEST_SAMPLED)
        return [weighted for steps in strata for weighted in _even_sample(steps, size)]

    def _rebuild(self, step: Step, policy: Policy) -> Wall:
        wall = step.iteration.wall
        blocks = list(_as_blocks(wall))
        counts = {placement.text: placement.tokens for placement in wall.placements}
        return assemble(
            blocks,
            policy,
            task=_task_in(blocks),
            agent=step.iteration.agent,
            count=lambda text: counts.get(text) or count_tokens(text),
        )

    def _needs_lost(self, step: Step, wall: Wall) -> int:
        key_of = {p.block.id: p.block.key for p in step.iteration.wall.placements}
        needs = tuple(
            replace(need, block=key_of.get(need.block, need.block))
            for need in step.iteration.needs or ()
        )
        before, after = (
            {each.label for each in measure(self.transcript, iteration).missing}
            for iteration in (step.iteration, replace(step.iteration, wall=wall, needs=needs))
        )
        return len(after - before)


def _task_in(blocks: list[Block]) -> str:
    """The user's first and latest messages. In a long chat, all of them would be megabytes."""
    said = [block.text for block in blocks if block.kind == "user"]
    return " ".join(text[:MAX_REQUEST_CHARS] for text in said[:1] + said[1:][-LATEST_REQUESTS:])


def _strata(steps: list[Step]) -> list[list[Step]]:
    """Sort steps by how a cache may fare on them, so that the sample misses no rare, costly kind.

    A rule may mend the cache where the wall changed, and may break it where a call was repeated.
    """
    strata: defaultdict[tuple[bool, bool, bool], list[Step]] = defaultdict(list)
    first_made: dict[tuple[str, str], str] = {}
    for step in steps:
        repeats = False
        for block in (p.block for p in step.added if p.block.kind == "call"):
            repeats |= first_made.setdefault((block.tool, block.text), block.key) != block.key
        strata[step.previous is None, bool(step.dropped), repeats].append(step)
    return list(strata.values())


def _even_sample(steps: list[Step], size: int) -> Iterator[tuple[Step, float]]:
    """Cut the steps into `size` runs. The middle step of each stands for the run's tokens."""
    size = min(size, len(steps))
    for part in range(size):
        run = steps[part * len(steps) // size : (part + 1) * len(steps) // size]
        middle = run[len(run) // 2]
        tokens = sum(step.iteration.wall.tokens for step in run)
        yield middle, tokens / (middle.iteration.wall.tokens or 1) if tokens else 1


def _as_blocks(wall: Wall) -> Iterator[Block]:
    """Yield blocks from which the default policy builds this same wall, in the same order."""
    has_begun = False
    for placement in wall.placements:
        block = _as_placed(placement)
        if block.kind == "instruction" and has_begun:
            block = replace(block, kind="user")
        has_begun = has_begun or block.kind in ("user", "assistant", "call", "result")
        yield block


def _as_placed(placement: Placement) -> Block:
    """A block whose plain text is what the model read, so that no earlier saving is undone."""
    block = placement.block
    if placement.repeated:
        return Block(block.key, "cue", placement.text)
    if placement.text != block.text:
        block = replace(block, text=placement.text, brief=None, summary=None, stated_tokens=None)
    return replace(block, id=block.key, supersedes=()) if block.supersedes else block
