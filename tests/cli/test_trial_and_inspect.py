import json

from course.agent import gateway
from tests.support.provider import Fault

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
