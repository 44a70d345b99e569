import json
import socket
from pathlib import Path

import pytest

from tests.support.provider import KEY, Fault

SAMPLES = Path(__file__).parents[1] / "inputs" / "lessons"


def test_agent_prints_one_json_document_and_a_failed_run_is_done(leanwall, provider):
    status, out, _ = leanwall("agent", "venue", "--wall", "crowded", "--format", "json")
    run = json.loads(out)
    assert (status, run["outcome"]) == (0, "failed")
    assert run["tokens_read"] == sum(step["wall_tokens"] for step in run["iterations"])
    last = run["iterations"][-1]
    assert last["needed_tokens"] + last["extraneous_tokens"] == last["wall_tokens"]
    assert (last["agent"], last["missing"]) == ("agent", [])
    assert last["request"]["messages"] == provider.received[-1]["messages"]


def test_agent_shows_each_step_and_the_verdict(leanwall, provider):
    status, out, _ = leanwall("agent", "venue", "--wall", "lean", "--formulation", "filter")
    assert status == 0
    assert "accessible=true" in out.splitlines()[0]
    assert "passed: Booked" in out


def test_a_wrong_key_is_one_line_that_does_not_show_the_key(leanwall, provider):
    provider.script = [Fault(401, f"Incorrect API key provided: {KEY}")]
    status, out, err = leanwall("agent", "venue", "--wall", "lean")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert "OPENAI_API_KEY" in err
    assert KEY not in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("agent venu --wall lean", 'Did you mean "venue"?'),
        ("agent venue --wall thin", "Choose from: crowded, lean"),
        ("agent venue --wall lean --formulation x", "Choose from: browse, filter"),
        ("agent venue --wall lean --dial pages=10", "from 1 to 9"),
        ("agent venue --wall lean --dial pages", "NAME=NUMBER"),
        ("agent venue --wall lean --model absent.gguf", "There is no file absent.gguf"),
        ("agent venue --wall absent.yaml", "absent.yaml: Cannot read"),
        ("agent venue --wall lean --budget 10", "pinned blocks alone"),
        ("agent venue --wall lean --budget 0", "budget:"),
        ("agent venue", "--wall"),
        ("lint nowhere", "no course folder"),
        ("serve --port 99999", "0 to 65535"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(leanwall, provider, arguments, message):
    status, out, err = leanwall(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_port_in_use_is_named_with_a_way_out(leanwall):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, _, err = leanwall("serve", "--port", port)
    assert status == 2
    assert f"Port {port} is in use" in err


def test_the_shipped_course_lints_clean(leanwall):
    status, out, _ = leanwall("lint", "--format", "json")
    report = json.loads(out)
    lesson = next(lesson for lesson in report["lessons"] if lesson["slug"] == "two-loads")
    assert (status, report["problems"]) == (0, [])
    assert (lesson["minutes"], lesson["conversations"]) == (30, 4)


def test_lint_lists_problems_by_file_and_line(leanwall):
    status, out, _ = leanwall("lint", SAMPLES / "broken")
    assert status == 1
    assert 'costs.md:17: Unknown role "tool_usee"' in out


def test_doctor_says_how_to_get_the_model_and_makes_no_data(leanwall, tmp_path, monkeypatch):
    monkeypatch.setenv("LEANWALL_DATA", str(tmp_path / "unused"))
    status, out, _ = leanwall("doctor")
    assert status == 0
    assert "leanwall model pull" in out
    assert not (tmp_path / "unused").exists()


def test_doctor_names_a_missing_key(leanwall, monkeypatch):
    monkeypatch.setenv("LEANWALL_MODEL", "openai/gpt-4o-mini")
    status, out, _ = leanwall("doctor")
    assert status == 1
    assert "OPENAI_API_KEY" in out
