"""Finding the fewest lines whose removal changes an outcome.

Each test keeps the start of the wall and removes the rest, so a prompt cache serves most of it.
Halving finds the first group that brings the outcome back. That group stays off, and the search
goes on behind it, which is how a second cause that backs up the first is found.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, groupby
from math import ceil, exp, log

from course.why.search.evidence import NOTHING, Evidence, NoiseError, Removed, Tally

SURE = 0.97
"""The probability at which a noisy search settles on a group."""
MOST_STRETCHES = 6


@dataclass(frozen=True)
class Finding:
    """Lines that must all go before the outcome changes."""

    lines: Removed
    is_narrowed: bool
    """False while it names whole blocks."""
    p_value: float | None
    """None for a steady model, where nothing is left to chance."""


class Narrowing:
    """One search. It can be stopped at any call, and what it has confirmed by then stands."""

    def __init__(
        self, evidence: Evidence, blocks: dict[int, int], most: int, likely: Removed = NOTHING
    ) -> None:
        """`blocks` gives the block of each removable line. It stops at `most` findings.

        The `likely` lines are searched before the rest.
        """
        self.evidence, self._blocks, self._most, self._likely = evidence, blocks, most, likely
        self.findings: list[Finding] = []
        self.suspects: Removed = NOTHING
        """Lines that the search has settled on, and not yet confirmed."""
        self.is_finished = False

    def steps(self) -> Iterator[None]:
        """Pause after each finding, first by blocks and then by lines."""
        while len(self.findings) < self._most and (found := self._next_finding()):
            self.findings.append(found)
            yield
            if not found.is_narrowed:
                narrowed = self._find(found.lines, by_block=False)
                self.findings[-1:] = [narrowed] if narrowed else []
                yield
        self.is_finished = True

    def _next_finding(self) -> Finding | None:
        findings = (self._find(pool, by_block=True) for pool in self._pools())
        return next(filter(None, findings), None)

    def _pools(self) -> Iterator[Removed]:
        """The sets of lines in which to look for the next finding, in order."""
        candidates = frozenset(self._blocks).difference(*(found.lines for found in self.findings))
        if self.findings:
            yield candidates
            return
        yield from (self._likely, candidates)
        # A model may decide the same on an empty wall by habit, where one text would have stopped
        # it and another overrode the first. Only a wall that keeps the first can show the second.
        blocks = self._groups(candidates, by_block=True)
        size = ceil(len(blocks) / MOST_STRETCHES) or 1
        for start in reversed(range(0, len(blocks), size)):
            if not self.evidence.survives(stretch := NOTHING.union(*blocks[start : start + size])):
                yield stretch

    def _find(self, pool: Removed, *, by_block: bool) -> Finding | None:
        """None if the outcome recurs even without the whole pool."""
        while pool:
            with suppress(NoiseError):
                self.suspects = NOTHING
                # With noise, one pass over the lines costs fewer calls than two confirmed passes.
                groups = self._groups(pool, by_block=by_block and self.evidence.is_steady)
                needed = self._needed(groups)
                if needed == []:
                    return None
                if needed and (finding := self._confirmed(needed)):
                    self.suspects = NOTHING
                    return finding
                self.evidence.ask(pool)  # A rejected finding must not be retried on the same facts.
        return None

    def _groups(self, pool: Removed, *, by_block: bool) -> list[Removed]:
        key = self._blocks.get if by_block else None
        return [frozenset(lines) for _, lines in groupby(sorted(pool), key)]

    def _needed(self, groups: list[Removed]) -> list[Removed] | None:
        """The groups that each bring the outcome back. None if the answers are at odds."""
        needed: list[Removed] = []
        while groups:
            kept = self._fewest_kept(groups)
            if kept == 0:
                return None if needed else []
            if kept > len(groups):
                break
            needed.append(groups[kept - 1])
            self.suspects |= groups[kept - 1]
            groups = groups[kept:]
        return needed

    def _fewest_kept(self, groups: list[Removed]) -> int:
        """How many leading groups the outcome needs. One more than there are means it is gone.

        Each call goes where it halves the remaining doubt. For a steady model that is a binary
        search, and for a noisy one it repeats just the tests that are in doubt.
        """
        evidence, prior = self.evidence, self._prior(groups)

        def removed(kept: int) -> Removed:
            return self.suspects.union(*groups[kept:])

        tallies = {kept: evidence.tallies[removed(kept)] for kept in (0, len(groups))}
        while True:
            belief = self._belief(prior, tallies)
            best = max(range(len(belief)), key=belief.__getitem__)
            if belief[best] < SURE:
                below = list(accumulate(belief[:-1]))
                kept = min(range(len(below)), key=lambda n: abs(below[n] - 0.5))
            else:  # Both sides of the answer are asked twice, in case the model only seemed steady.
                sides = (n for n in (best - 1, best) if 0 <= n <= len(groups))
                unsure = (n for n in sides if n not in tallies or tallies[n].asked < 2 + (not best))
                if (kept := next(unsure, -1)) < 0:
                    return best
            known = evidence.tallies[removed(kept)]
            if kept in tallies or not known.asked:
                evidence.ask(removed(kept))
            tallies[kept] = known

    def _prior(self, groups: Sequence[Removed]) -> list[float]:
        """Even odds that there is no further cause. A line weighs more in a short block."""
        blocks = [self._blocks[min(group)] for group in groups]
        sizes = {block: len(list(same)) for block, same in groupby(blocks)}
        weights = [sizes[block] ** -0.5 for block in blocks]
        total = sum(weights)
        each = [weight / total / 2 for weight in weights]
        return [0.001, *each, 0.5] if self.suspects else [0.5, *each, 1e-30]

    def _belief(self, prior: list[float], tallies: dict[int, Tally]) -> list[float]:
        """The probability of each answer. The outcome recurs on every wall that keeps that many."""
        scores, odds = [], 0.0
        for kept in reversed(range(len(prior))):
            if kept in tallies:
                odds += self.evidence.log_odds(tallies[kept])
            scores.append(log(prior[kept]) + odds)
        highest = max(scores)
        weights = [exp(score - highest) for score in reversed(scores)]
        total = sum(weights)
        return [weight / total for weight in weights]

    def _confirmed(self, needed: list[Removed]) -> Finding | None:
        """On the otherwise whole wall, check that each group must go, and that together they do."""
        evidence, lines = self.evidence, self.suspects
        for group in reversed(needed):
            if lines != group and not evidence.survives(lines - group):
                lines -= group
        self.suspects = lines
        if not evidence.confirms(lines):
            return None
        is_narrowed = all(len(group) == 1 for group in needed if group <= lines)
        return Finding(lines, is_narrowed, None if evidence.is_steady else evidence.p_value(lines))
