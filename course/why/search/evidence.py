"""What has been seen of one outcome: how often it recurred on each wall that was tried."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from math import log

from course.lib.stats import fisher_p

Removed = frozenset[int]
"""The numbers of the lines that were taken off the wall."""
NOTHING: Removed = frozenset()

STEADY_REPEATS, NOISY_REPEATS = 5, 10
STEADY_CONFIRMATIONS, MOST_CONFIRMATIONS = 4, 20
SIGNIFICANCE = 0.05
STRAY_RATE = 0.15
"""How often a noisy model is assumed to make the decision without its cause."""
DECISIVE = log(30)
"""The log of the odds at which one test is settled."""


class NoiseError(Exception):
    """Two answers to one wall differ, so conclusions from single calls must be drawn again."""


@dataclass
class Tally:
    recurred: int = 0
    asked: int = 0

    @property
    def differed(self) -> int:
        return self.asked - self.recurred


class Evidence:
    def __init__(self, recurs: Callable[[Removed], bool]) -> None:
        """`recurs` asks the model afresh, and says whether the outcome was the original one."""
        self._recurs = recurs
        self.tallies: defaultdict[Removed, Tally] = defaultdict(Tally)
        self.baseline = self.tallies[NOTHING]
        self.is_steady = True

    def ask(self, removed: Removed) -> None:
        recurred, tally = self._recurs(removed), self.tallies[removed]
        tally.asked += 1
        tally.recurred += recurred
        if self.is_steady and tally.recurred and tally.differed:
            self.is_steady = False
            if removed:
                raise NoiseError

    def reproduces(self) -> bool:
        """Repeat the unchanged call, and say whether the outcome recurs at least half the time."""
        while self.baseline.asked < (STEADY_REPEATS if self.is_steady else NOISY_REPEATS):
            self.ask(NOTHING)
            if self.baseline.differed > NOISY_REPEATS / 2:
                break
        return self.baseline.recurred >= self.baseline.differed

    def log_odds(self, tally: Tally) -> float:
        """How strongly a wall's tally says that the cause is still on that wall."""
        if self.is_steady:
            return 30 * (tally.recurred - tally.differed)
        usual = min((self.baseline.recurred + 1) / (self.baseline.asked + 2), 1 - STRAY_RATE)
        usual = max(usual, 0.5)
        for_it, against = log(usual / STRAY_RATE), log((1 - usual) / (1 - STRAY_RATE))
        return tally.recurred * for_it + tally.differed * against

    def survives(self, removed: Removed) -> bool:
        """Screen one wall: with one call if the model is steady, or else until it is clear."""
        tally = self.tallies[removed]
        while abs(self.log_odds(tally)) < DECISIVE and tally.asked < NOISY_REPEATS:
            self.ask(removed)
        return self.log_odds(tally) > 0

    def confirms(self, removed: Removed) -> bool:
        """Ask again until it is sure that the outcome needs these lines, or that it does not."""
        tally = self.tallies[removed]
        self.ask(removed)
        while self.is_steady and tally.asked < STEADY_CONFIRMATIONS:
            self.ask(removed)
        if self.is_steady:
            return not tally.recurred
        while self.p_value(removed) > SIGNIFICANCE:
            if self.log_odds(tally) > DECISIVE / 2 or tally.asked >= MOST_CONFIRMATIONS:
                return False
            self.ask(removed if tally.asked <= self.baseline.asked else NOTHING)
        return True

    def p_value(self, removed: Removed) -> float:
        """Fisher's p against the unchanged wall, times the number of walls tried (Bonferroni)."""
        tests = sum(bool(lines and tally.asked) for lines, tally in self.tallies.items())
        with_it, without = self.baseline, self.tallies[removed]
        p = fisher_p((with_it.recurred, with_it.asked), (without.recurred, without.asked))
        return min(1.0, p * tests)
