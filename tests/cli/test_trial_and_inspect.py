import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from course.agent import gateway
from course.agent.embedded.weights import KNOWN
from course.agent.estimate import estimate
from course.agent.probe import SCENARIO
from course.agent.state import Arm
from tests.support.local_model import write_weights
from tests.support.provider import Fault, call, say
from tests.support.runs import begin

TRIAL = ("trial", "venue", "--arms", "crowded,lean,lean+filter", "-n", 2, "--format", "json")


def test_a_trial_reports_each_arm_and_every_pair(leanwall, provider):
    status, out, err = leanwall(*TRIAL)
    result = json.loads(out)
    assert status == 0
    assert "6 runs will read about" in err
    assert [(arm["passed"], arm["failed"]) for arm in result["arms"].values()] == [
        (0, 2),
        (2, 0),
        (2, 0),
    ]
    assert result["arms"]["lean+filter"]["chance"] == 1
    assert [(c["pairs"], c["p_value"]) for c in result["comparisons"]] == [
        (2, 0.5),
        (2, 0.5),
        (2, 1),
    ]


def test_errors_are_counted_apart_and_set_the_status(leanwall, provider):
    provider.behaviour = lambda body: Fault(401)
    status, out, _ = leanwall(*TRIAL)
    lean = json.loads(out)["arms"]["lean"]
    assert (status, lean["errors"], lean["failed"], lean["interval"]) == (1, 2, 0, None)


def test_ctrl_c_reports_what_finished_and_the_journal_resumes(
    leanwall, provider, tmp_path, monkeypatch
):
    complete = gateway.complete

    def interrupted_after_two_runs(*arguments):
        if len(provider.received) == 8:
            raise KeyboardInterrupt
        return complete(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(gateway, "complete", interrupted_after_two_runs)
        stopped = json.loads(leanwall(*TRIAL, "--journal", tmp_path / "journal")[1])
    assert [arm["cancelled"] for arm in stopped["arms"].values()] == [1, 1, 2]
    resumed = json.loads(leanwall(*TRIAL, "--journal", tmp_path / "journal")[1])
    assert (resumed["arms"]["lean+filter"]["passed"], len(provider.received)) == (2, 24)


def test_a_policy_file_and_a_budget_shape_the_wall(leanwall, provider, tmp_path):
    (file := tmp_path / "mine.yaml").write_text("repeat_last: task")
    _, out, _ = leanwall("agent", "venue", "--wall", file, "--budget", 1200, "--format", "json")
    run = json.loads(out)
    assert run["policy"]["name"] == "mine"
    assert 1000 < max(step["wall_tokens"] for step in run["iterations"]) <= 1200


def test_inspect_measures_a_log_and_names_the_file_it_cannot_read(leanwall, tmp_path):
    log = tmp_path / "log.json"
    log.write_text(
        '[{"role": "user", "content": "one two"}, {"role": "assistant", "content": "x"}]'
    )
    (transcript,) = json.loads(leanwall("inspect", log, "--format", "json")[1])["transcripts"]
    assert (transcript["iterations"], transcript["tool_calls"]) == ([{"wall_tokens": 2}], 0)
    assert "user: one two" in leanwall("inspect", log, "--export", "conversation")[1]
    log.write_text("[{")
    status, _, err = leanwall("inspect", log)
    assert (status, "log.json: Line 1" in err) == (2, True)


def test_a_journal_of_release_0_1_keeps_its_model_and_says_that_it_was_advised(
    leanwall, local_model, tmp_path
):
    write_weights(KNOWN["smollm2-1.7b"].path)
    journal = shutil.copy(Path(__file__).parents[1] / "inputs/runs/journal-0.1.jsonl", tmp_path)
    _, out, _ = leanwall(
        *("trial", "venue", "--arms", "lean", "-n", 2, "--seed", 1000),
        *("--journal", journal, "--format", "json"),
    )
    runs = [(run["model"], run["advised"]) for run in json.loads(out)["runs"]]
    assert runs == [("SmolLM2-1.7B-Instruct", True), ("SmolLM2-1.7B-Instruct Q8_0", False)]
    assert len(local_model.received) == 4


def test_a_misspelt_name_in_a_policy_file_is_warned_of(leanwall, provider, tmp_path):
    (file := tmp_path / "mine.yaml").write_text("never: get_prices")
    status, _, err = leanwall("agent", "venue", "--wall", file)
    assert (status, 'Did you mean "get_pricing"?' in err) == (0, True)


def test_an_estimate_is_priced_both_ways_and_unknown_without_a_walkthrough():
    setup = begin(arm="crowded", model="anthropic/claude-sonnet-4-6", pages=9).setup
    expected = estimate([setup] * 10)
    assert 0 < expected.cost_with_cache < expected.cost
    assert "without the provider's cache" in str(expected)
    unscripted = replace(setup, scenario=SCENARIO, arm=Arm.parse(SCENARIO, "lean"))
    assert "unknown" in str(estimate([unscripted]))
    assert estimate([unscripted]).tokens_read is None


@pytest.mark.parametrize(
    ("answer", "status", "said"),
    [
        (call("ping", word="hello"), 0, "with a sound tool call"),
        (say("Hello!"), 1, "called no tool"),
        (call("ping", "{"), 1, "tool call was unusable"),
        (Fault(401), 1, "Set OPENAI_API_KEY"),
    ],
)
def test_doctor_makes_one_tool_call_only_when_asked(leanwall, provider, answer, status, said):
    provider.script = [answer]
    leanwall("doctor")
    assert not provider.received
    *_, check = json.loads(leanwall("doctor", "--call", "--format", "json")[1])["checks"]
    assert (not check["ok"], len(provider.received)) == (status, 1)
    assert said in check["detail"]
