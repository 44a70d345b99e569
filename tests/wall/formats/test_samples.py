"""Files in the shapes that real agents write. Most of them hold the same booking of a room."""

from itertools import pairwise
from pathlib import Path

import pytest

from course.wall.formats.reading import read_log
from course.wall.policy import Policy
from course.wall.replay import Replayer

SAMPLES = Path(__file__).parents[4] / "shared" / "inputs" / "outside" / "logs"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="these are not in the repository")

BOOKINGS = {  # Tool definitions, tokens read and tokens reported.
    "reference-openai-chat.json": (0, 162, None),
    "otel-messages.json": (0, 162, None),
    "ai-sdk-messages.json": (0, 162, None),
    "calls-in-additional-kwargs.json": (0, 162, None),
    "mini-swe-agent-2.traj.json": (0, 162, None),
    "langgraph-state.json": (0, 162, 2910),
    "langchain-serialised.json": (0, 162, 2910),
    "pydantic-ai.json": (0, 162, 2910),
    "bedrock-converse.json": (2, 435, None),
    "gemini-contents.json": (2, 435, None),
    "one-line-a-call.jsonl": (2, 435, 2910),
    "atif.json": (2, 435, 2910),
    "inspect-log.json": (2, 435, 2910),
    "inspect-log.eval": (2, 435, 2910),
    "claude-code.jsonl": (0, 147, 2910),  # These three lack 5 tokens of system prompt a call.
    "gemini-cli.json": (0, 147, None),
    "openhands-events.json": (0, 147, 1880),
    "codex-rollout.jsonl": (0, 157, 2910),  # Its last call's arguments are shorter.
    "otel-spans.json": (0, 150, 2910),  # It lacks the first reply's 6 tokens of words.
}


def opened(name):
    return read_log((SAMPLES / name).read_bytes(), name)


def of_kind(transcript, kind):
    return [block for block in transcript.blocks if block.kind == kind]


def counts(transcript):
    return len(transcript.iterations), len(of_kind(transcript, "call"))


def walls(transcript):
    return [iteration.wall for iteration in transcript.iterations]


@pytest.mark.parametrize("name", BOOKINGS)
def test_the_booking(name):
    conversations = [each for each in opened(name).transcripts if not each.subagent]
    assert len(conversations) == (2 if name.startswith("inspect") else 1)
    for booking in conversations:
        figures = len(of_kind(booking, "tool")), booking.tokens_read, booking.tokens_reported
        assert (counts(booking), figures) == ((3, 3), BOOKINGS[name])
        answers = {result.parent: result.text[:8] for result in of_kind(booking, "result")}
        in_order = [answers[call.id] for call in of_kind(booking, "call")]
        assert in_order == ["Birch: 1", "Loft: 20", "Birch is"]
        assert all(a.tokens < b.tokens for a, b in pairwise(walls(booking)))
        assert [wall.text.count("Birch: 14 seats") for wall in walls(booking)] == [0, 1, 1]


def test_a_sub_agent_has_a_transcript_of_its_own():
    _, subagent = opened("claude-code.jsonl").transcripts
    assert (subagent.subagent, of_kind(subagent, "call")[0].tool) == ("a1", "read_plan")


@pytest.mark.parametrize("name", ["claude-code-compacted.jsonl", "codex-compacted.jsonl"])
def test_a_compaction_empties_the_wall(name):
    run = opened(name).transcripts[0]
    assert counts(run) == (3, 3)
    assert not any("Loft: 20 seats" in wall.text for wall in walls(run))
    assert [iteration.reply.prompt_tokens for iteration in run.iterations] == [900, 860, 910]
    assert {omission.reason for omission in walls(run)[1].left_out} == {"compacted"}


@pytest.mark.parametrize("agent", ["swe-agent-{}.traj", "mini-swe-agent-{}.traj.json"])
def test_the_outputs_of_written_commands_are_results(agent):
    (run,) = opened(agent.format("text-actions")).transcripts
    assert (counts(run), len(of_kind(run, "result"))) == ((3, 3), 3)
    assert Replayer(run).saving(Policy(mask_after=1)).saved > 0


def test_recorded_walls_are_shown_as_they_were_sent():
    (run,) = opened("swe-agent-recorded-walls.traj").transcripts
    _, second, third = walls(run)
    assert (counts(run), third.tokens < second.tokens) == ((3, 3), True)
    assert ("Room 40" in second.text, "Room 40" in third.text) == (True, False)


def test_a_server_tool_answers_inside_the_reply():
    (run,) = opened("anthropic-server-tool.json").transcripts
    _, call, result, _ = reply = run.blocks[-4:]
    assert [block.kind for block in reply] == ["assistant", "call", "result", "assistant"]
    assert (counts(run), result.parent, "34 seats" in result.text) == ((1, 1), call.id, True)


def test_an_image_is_named_and_the_reported_tokens_are_kept():
    (run,) = opened("image-with-usage.json").transcripts
    assert (counts(run), run.tokens_reported, run.skipped[0].what) == ((1, 0), 780, "image_url")


def test_each_row_of_a_data_set_is_a_conversation():
    assert list(map(counts, opened("sharegpt.json").transcripts)) == [(3, 2), (1, 0)]
