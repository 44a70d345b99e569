"""Task files and Python policies on the command line."""

import json
from pathlib import Path

import pytest

from tests.support.provider import call

TASK = Path(__file__).parents[1] / "inputs/tasks/build.yaml"


def use_the_tool_then_answer(body):
    has_tool = any(tool["function"]["name"] == "first_failure" for tool in body["tools"])
    results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
    if has_tool and not results:
        return call("first_failure")
    return call("answer", answer=results[0] if results else "c40")


def test_a_trial_takes_a_task_file_and_a_python_policy(leanwall, provider, tmp_path):
    code = (
        "def build_wall(blocks, task):\n    return [b for b in blocks if 'cache' not in b['text']]"
    )
    (policy := tmp_path / "mine.py").write_bytes(code.encode("utf-8-sig"))
    provider.behaviour = use_the_tool_then_answer
    arms = f"lean,lean+tool,{policy}"
    status, out, _ = leanwall("trial", TASK, "--arms", arms, "-n", 2, "--format", "json")
    passed = {name: arm["passed"] for name, arm in json.loads(out)["arms"].items()}
    assert (status, passed) == (0, {"lean": 0, "lean+tool": 2, "mine": 0})
    last = json.dumps(provider.received[-1])
    assert "Coverage" in last and "cache was" not in last


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: pass", "time limit"),
        ("return 'a' * 10**10", "memory limit"),
        ("while True: print('a' * 1000)", "output limit"),
        ("return open('notes.txt').read()", "line 2"),
        ("return 7", "must return a list"),
        ("return blocks if blocks[-1]['kind'] != 'result' else 1 / 0", "line 2: ZeroDivision"),
    ],
)
def test_a_broken_policy_ends_in_an_error_before_any_call(
    leanwall, provider, tmp_path, body, cause
):
    (policy := tmp_path / "mine.py").write_text(f"def build_wall(blocks, task):\n    {body}\n")
    status, out, _ = leanwall("agent", "venue", "--wall", policy, "--format", "json")
    run = json.loads(out)
    assert (status, run["outcome"], provider.received) == (1, "error", [])
    assert cause in run["reason"]


def test_a_broken_tool_ends_only_its_own_arm_and_costs_nothing(leanwall, provider, tmp_path):
    (task := tmp_path / "task.yaml").write_text(TASK.read_text().replace('"fail"', '"absent"'))
    provider.behaviour = use_the_tool_then_answer
    asked = ("trial", task, "--arms", "lean,lean+tool", "-n", 1, "--format", "json")
    status, out, _ = leanwall(*asked)
    assert [run["outcome"] for run in json.loads(out)["runs"]] == ["failed", "error"]
    assert (status, len(provider.received)) == (1, 1)
    assert "The tool, line 3: ValueError" in out


def test_lint_checks_a_task_file_and_names_the_line(leanwall, tmp_path):
    status, out, _ = leanwall("lint", TASK)
    assert status == 0 and "build.yaml:5: warning: extraneous: The walls hardly differ" in out
    (task := tmp_path / "task.yml").write_text(TASK.read_text().replace("r: c42", "r: c9"))
    status, out, _ = leanwall("lint", task, "--format", "json")
    assert (status, [problem["line"] for problem in json.loads(out)["problems"]]) == (1, [7])
