"""`inspect` prints the diagnosis, and keeps a sub-agent out of the main conversation's counts."""

import json
from dataclasses import replace

import pytest

from course.wall.formats.reading import Log
from course.wall.transcript import Skipped
from tests.support.agent_logs import DROWNED, call_by_call, conversation, transcript_of


@pytest.fixture
def log(tmp_path):
    calls = call_by_call(DROWNED, usage=lambda number: {"prompt_tokens": 20_000})
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, calls)))
    return tmp_path / "log.jsonl"


def test_the_json_ranks_blocks_and_prices_each_rule(leanwall, log):
    (found,) = json.loads(leanwall("inspect", log, "--format", "json")[1])["transcripts"]
    first = found["heaviest"][0]
    assert (first["tokens"], first["calls"]) == (3000, 9)
    assert first["share"] == pytest.approx(27_000 / found["tokens_read"], abs=1e-4)
    assert found["tokens_reported"] == 200_000 == found["tokens_read"] + found["tokens_not_logged"]
    remedies = {each["kind"]: each["remedy"] for each in found["findings"]}
    assert remedies["unused-tools"]["policy"] == {"hide_tools": ["deploy", "email"]}
    repeated = remedies["repeated"]
    assert repeated["dollars_saved"] == pytest.approx(20_888 * found["price"]["input"] / 1e6)
    assert 0 < repeated["dollars_saved_with_cache"] < repeated["dollars_saved"]


def test_the_printed_policy_saves_as_a_file_what_was_promised(leanwall, log, tmp_path):
    _, after = leanwall("inspect", log)[1].split("This policy saves ")
    rules = [line for line in after.splitlines() if line.startswith("  ")]
    (tmp_path / "rules.yaml").write_text("\n".join(rules))
    out = leanwall("inspect", log, "--wall", tmp_path / "rules.yaml", "--format", "json")[1]
    saving = json.loads(out)["transcripts"][0]["with_policy"]
    assert after.startswith(f"{saving['before'] - saving['after']:,} tokens")


def test_a_sub_agent_is_reported_apart_and_skips_are_named(leanwall, log, monkeypatch):
    main = replace(transcript_of(DROWNED), skipped=(Skipped("image", "not text"),))
    helper = replace(transcript_of(conversation([("look", "x")])), subagent="scout")
    monkeypatch.setattr("course.wall.log_files.open_log", lambda _: Log("any", [main, helper]))
    document = json.loads(leanwall("inspect", log, "--format", "json")[1])
    (found,) = document["transcripts"]
    assert (found["tool_calls"], found["subagents"][0]["tool_calls"]) == (9, 1)
    assert document["skipped"] == [{"what": "image", "reason": "not text", "count": 1}]
    text = leanwall("inspect", log)[1]
    assert "Skipped image (1): not text" in text
    assert "This is the sub-agent scout" in text
