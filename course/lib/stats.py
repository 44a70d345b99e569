"""The statistics that trials and searches need: closed forms, too small to load SciPy for."""

from math import comb, sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(passed: int, runs: int) -> tuple[float, float] | None:
    """Return the 95% Wilson score interval for a pass rate, or None if there are no runs."""
    if runs == 0:
        return None
    centre = (passed + Z_95**2 / 2) / (runs + Z_95**2)
    margin = Z_95 * sqrt(passed * (runs - passed) / runs + Z_95**2 / 4) / (runs + Z_95**2)
    return 0.0 if passed == 0 else centre - margin, 1.0 if passed == runs else centre + margin


def exact_paired_p(only_first: int, only_second: int) -> float:
    """Return the two-sided p of McNemar's exact test, from the counts of discordant pairs."""
    disagreeing = only_first + only_second
    tail = sum(comb(disagreeing, k) for k in range(min(only_first, only_second) + 1))
    return min(1.0, 2 * tail / (1 << disagreeing))


def fisher_p(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Return Fisher's one-sided p that the second rate is lower. Each is (successes, tries)."""
    (wins, tries), (other_wins, other_tries) = first, second
    successes = wins + other_wins
    tail = sum(comb(other_tries, k) * comb(tries, successes - k) for k in range(other_wins + 1))
    return tail / comb(tries + other_tries, successes)
