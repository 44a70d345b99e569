"""Each fault is planted in a log, and must be named, with a rule whose saving is real."""

from dataclasses import replace
from operator import sub
from random import Random

import pytest

import leanwall
from course.wall.diagnosis import wording
from course.wall.diagnosis.as_text import as_lines
from course.wall.diagnosis.report import Diagnosis
from course.wall.policy import Policy
from course.wall.pricing import Price
from course.wall.replay import Replayer
from course.wall.transcript import Need
from tests.support.agent_logs import DROWNED, call_by_call, conversation, tool, transcript_of, words

PRICE = Price(10, 0, cache_read=1)
STEADY = conversation([("read", f"{n} {words('rain', 1500)}") for n in range(4)], [tool("read")])


def diagnosed(log, price=PRICE):
    return Diagnosis(transcript_of(log), price)


def fault(diagnosis, kind):
    (found,) = (each for each in diagnosis.faults if each.kind == kind)
    return found


def with_clock(number, request):
    system = {"role": "system", "content": f"Be brief.\nTime: 10:0{number}\nBe right."}
    return request | {"messages": [system, *request["messages"][1:]]}


def test_a_small_block_that_stays_outweighs_a_large_one_that_comes_last():
    steps = [("read", words("rain", 500)), *[("grep", "x")] * 5, ("read", words("snow", 2000))]
    diagnosis = diagnosed(conversation(steps))
    assert [(w.size, w.calls) for w in diagnosis.heaviest[:2]] == [(500, 7), (2000, 1)]
    assert diagnosis.heavy[0].title == 'Result of read({"n": 0})'


def test_the_weights_add_up_to_all_that_was_read_when_walls_are_rewritten():
    def trimmed(number, request):
        messages = with_clock(number, request)["messages"]
        return request | {"messages": messages[:2] + messages[2:][-4:]}

    diagnosis = diagnosed(call_by_call(DROWNED, trimmed))
    assert sum(weight.total for weight in diagnosis._weights) == diagnosis.transcript.tokens_read


def test_a_log_with_nothing_planted_has_no_faults():
    assert diagnosed(STEADY).faults == diagnosed(call_by_call(STEADY)).faults == []


def test_a_repeated_result_is_named_and_masked_without_breaking_the_cache():
    found = fault(diagnosed(DROWNED), "repeated")
    assert (found.tokens, found.iteration) == (3000 * 7, 4)
    assert found.remedy.policy == Policy(mask_repeats=True)
    assert found.remedy.saving.saved == (3000 - 16) * 7
    assert not found.remedy.saving.costs_more_with_cache


def test_many_light_results_are_named_together_and_one_rule_masks_them_all():
    steps = [(("read", "grep")[n % 2], f"{n} {words('rain', 100 + n % 2)}") for n in range(60)]
    diagnosis = diagnosed(conversation(steps), Price(10, 0))
    assert fault(diagnosis, "old-results").title == "50 results stayed for more than 10 calls"
    assert diagnosis.prescription.policy == Policy(mask_after=10)


def test_a_block_that_no_rule_may_touch_is_still_priced():
    log = conversation([("grep", "x")] * 4)
    log["messages"][0]["content"] = words("rain", 2000)
    diagnosis = diagnosed(log)
    assert diagnosis.heavy[0].remedy is None
    assert diagnosis.cost_of(diagnosis.heavy[0]) == pytest.approx((5 * 0.02, 0.02 + 4 * 0.002))


@pytest.mark.parametrize(("size", "rule"), [(20, None), (500, Policy(keep_last=2))])
def test_old_decisions_are_dropped_only_for_a_long_reply(size, rule):
    log = conversation([("write", "ok", {"text": words("rain", size)}), *[("grep", "x")] * 4])
    remedy = diagnosed(log).heavy[0].remedy
    assert (remedy and remedy.policy) == rule


def test_a_result_that_a_later_one_outdates_is_named():
    steps = [("look", words(word, 200), {"at": "sky"}) for word in ("rain", "sun")]
    found = fault(diagnosed(conversation([*steps, ("grep", "x")])), "superseded")
    assert (found.tokens, found.remedy.policy) == (400, Policy(supersede=("look",)))


def test_unused_tools_are_priced_with_the_cache_and_without():
    diagnosis = diagnosed(DROWNED, replace(PRICE, least_cached=0))
    found = fault(diagnosis, "unused-tools")
    saving, size = found.remedy.saving, found.tokens // 10
    assert (found.detail, saving.saved) == ("deploy, email", found.tokens)
    assert saving.cost_before - saving.cost_after == pytest.approx(size * 10 * 10 / 1e6)
    once_in_full_then_cached = size * (10 + 9 * 1) / 1e6
    saved_with_cache = saving.cached_cost_before - saving.cached_cost_after
    assert saved_with_cache == pytest.approx(once_in_full_then_cached)


def test_a_clock_in_the_system_prompt_is_named_and_moved_last():
    found = fault(diagnosed(call_by_call(STEADY, with_clock)), "cache-break")
    assert "“Time: 10:01” became “Time: 10:02”" in found.detail
    assert found.remedy.policy == Policy(move_lines_last=("Time:",))
    saving = found.remedy.saving
    assert saving.cached_cost_after < saving.cached_cost_before * 0.6


def test_shuffled_tools_are_named_and_sorted():
    def shuffled(number, request):
        return request | {"tools": request["tools"][:: (-1) ** number]}

    found = fault(diagnosed(call_by_call(DROWNED, shuffled)), "cache-break")
    assert found.title == "A new order of the tools broke the cached prefix on 9 calls"
    assert found.remedy.policy == Policy(sort_tools=True)


def test_a_sliding_window_is_named_and_gets_advice_in_place_of_a_rule():
    def window(number, request):
        return request | {"messages": request["messages"][:2] + request["messages"][2:][-4:]}

    found = fault(diagnosed(call_by_call(STEADY, window)), "cache-break")
    assert (found.title, found.iteration, found.remedy) == (
        "A block’s removal broke the cached prefix on 2 calls",
        4,
        None,
    )


def test_a_reported_cache_miss_on_an_unchanged_prefix_is_named():
    def usage(number):
        cached = 0 if number in (1, 4) else 1500 * (number - 1)
        return {"prompt_tokens": 1500 * number, "prompt_tokens_details": {"cached_tokens": cached}}

    found = fault(diagnosed(call_by_call(STEADY, usage=usage)), "cache-miss")
    assert (found.iteration, found.tokens) == (4, 4500)


def test_what_the_log_does_not_hold_is_said_only_if_it_is_more_than_a_tokenizers_difference():
    def notes(reported):
        log = call_by_call(STEADY, usage=lambda n: {"prompt_tokens": reported(walls[n - 1])})
        return " ".join(wording.notes(diagnosed(log)))

    walls = [iteration.wall.tokens for iteration in transcript_of(STEADY).iterations]
    assert "9,000 tokens a call, is not in the log" in notes(lambda counted: counted + 9000)
    assert "not in the log" not in notes(lambda counted: counted * 21 // 20)


@pytest.mark.parametrize("change", [lambda number, request: request, with_clock])
def test_each_offered_rule_saves_in_a_real_loop_what_it_promised(change):
    calls = call_by_call(DROWNED, change)
    diagnosis = diagnosed(calls)
    requests = (call["request"] for call in calls)
    histories = [leanwall.from_messages(each["messages"], each["tools"]) for each in requests]

    def tokens_and_cost(policy):
        walls = [leanwall.assemble(blocks, policy) for blocks in histories]
        return sum(wall.tokens for wall in walls), sum(map(PRICE.with_cache, walls, [None, *walls]))

    assert diagnosis.prescription.saving.saved > diagnosis.transcript.tokens_read / 3
    offered = [each.remedy for each in (*diagnosis.heavy, *diagnosis.faults)]
    before = tokens_and_cost(Policy())
    for remedy in (diagnosis.prescription, *offered):
        saved = tuple(map(sub, before, tokens_and_cost(remedy.policy)))
        assert saved == pytest.approx((remedy.saving.saved, diagnosis.saved_by(remedy).cached))


def test_a_rule_that_reads_less_and_costs_more_is_flagged_and_not_prescribed():
    steps = [("read" if n % 4 == 0 else "grep", f"{n} {words('rain', 900)}") for n in range(9)]
    diagnosis = diagnosed(conversation(steps), Price(10, 0, cache_read=0.1, cache_write=12.5))
    masking = diagnosis.heavy[0].remedy
    assert masking.saving.saved > 0
    assert "costs more" in wording.saving_text(diagnosis, masking).warning
    assert diagnosis.prescription is None


def test_a_rule_that_loses_a_block_marked_as_needed_is_not_prescribed():
    transcript = transcript_of(STEADY)
    assert Diagnosis(transcript, Price(10, 0)).prescription.policy.mask_after == 1
    first_result = next(block for block in transcript.blocks if block.kind == "result")
    last = replace(transcript.iterations[-1], needs=(Need("it", first_result.id),))
    marked = replace(transcript, iterations=(*transcript.iterations[:-1], last))
    assert Diagnosis(marked, Price(10, 0)).prescription is None


@pytest.mark.parametrize(
    "policy", [Policy(mask_after=3), Policy(mask_repeats=True), Policy(keep_last=10)]
)
def test_a_sampled_saving_is_near_the_exact_one(policy):
    random = Random(0)
    files = [words("rain", random.randrange(100, 900)) for _ in range(60)]
    chosen = random.choices(range(60), k=150)
    transcript = transcript_of(conversation([("read", files[n], {"n": n}) for n in chosen]))
    exact, sampled = (Replayer(transcript, PRICE, work).saving(policy) for work in (1e9, 8000))
    assert (exact.is_estimate, sampled.is_estimate) == (False, True)
    assert sampled.saved == pytest.approx(exact.saved, rel=0.05)
    assert sampled.cached_cost_after == pytest.approx(exact.cached_cost_after, rel=0.15)


def test_an_unknown_price_is_said_to_be_unknown_and_a_logs_text_cannot_drive_a_terminal():
    log = conversation([("read", words("rain", 900)), *[("grep", "x")] * 3], model="mine")
    log["messages"][1]["content"] = f"\x1b[2JFix it. {words('now', 500)}"
    text = "\n".join(as_lines(diagnosed(log, None)))
    assert "no list price is known for mine" in text
    assert not {"$", "\x1b"} & set(text)
