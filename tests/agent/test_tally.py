import pytest

from course.agent.tally import Row, tally
from course.lib.stats import exact_paired_p, wilson


def tally_of(*pairs):
    rows = [
        Row(arm, seed, None, outcome, "wrong choice", 100, 50, None, 1)
        for seed, outcomes in enumerate(pairs)
        for arm, outcome in zip(("a", "b"), outcomes, strict=True)
    ]
    return tally(rows, lambda arm: 1 / 3)


BOTH, NEITHER = ("passed", "passed"), ("failed", "failed")
ONLY_A, ONLY_B = ("passed", "failed"), ("failed", "passed")


def test_the_context_rot_pairs_are_reproduced():
    result = tally_of(*[BOTH] * 180, *[ONLY_A] * 87, *[ONLY_B] * 11, *[NEITHER] * 28)
    intervals = [[round(bound, 3) for bound in arm.interval] for arm in result.arms]
    assert intervals == [[0.831, 0.905], [0.569, 0.677]]
    assert f"{result.comparisons[0].p_value:.2e}" == "8.07e-16"


def test_the_edges():
    assert wilson(0, 0) is None
    assert (wilson(0, 5)[0], wilson(5, 5)[1]) == (0, 1)
    assert exact_paired_p(0, 0) == exact_paired_p(3, 3) == 1
    assert exact_paired_p(0, 5) > 0.05 > exact_paired_p(0, 6)


def test_a_fault_leaves_the_rate_and_takes_its_seed_out_of_the_test():
    result = tally_of(BOTH, ("error", "failed"), ("passed", "cancelled"))
    a, b = result.arms
    assert (a.rate, a.errors, b.rate, b.cancelled) == (1, 1, 0.5, 1)
    assert result.comparisons[0].pairs == 1
    assert a.cost is None


@pytest.mark.parametrize(
    ("pairs", "words"),
    [
        ([ONLY_B] * 5, "Too few runs to tell"),
        ([ONLY_B] * 6, "supports b over a"),
        ([ONLY_A] * 4 + [ONLY_B] * 3, "neither that a and b differ nor that they are equal"),
    ],
)
def test_the_sentence_claims_no_more_than_the_data(pairs, words):
    assert words in tally_of(*pairs).sentence
