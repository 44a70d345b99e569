import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.agent import loop
from course.lib.sandbox import CodeError
from course.wall.meter import measure, reread
from course.wall.wire import to_request
from leanwall import Block, Policy, Transcript, assemble
from tests.support.runs import act, begin, ready_to_book

BLOCKS = [
    Block("rules", "instruction", "Be brief."),
    Block("look", "tool", "{}", tool="look"),
    Block("a", "fragment", "Apples."),
    Block("b", "fragment", "Pears."),
    Block("task", "user", "Which fruit?"),
    Block("call-1", "call", "{}", tool="look"),
    Block("result-1", "result", "One", parent="call-1", tool="look"),
    Block("call-2", "call", "{}", tool="look"),
    Block("call-3", "call", "{}", tool="look"),
    Block("result-2", "result", "Two", parent="call-2", tool="look"),
    Block("result-3", "result", "Three", parent="call-3", tool="look"),
    Block("cue", "cue", "Next step."),
]


def policy(expression, **rules):
    return Policy(code=f"def build_wall(blocks, task):\n    return {expression}\n", **rules)


def shown(expression, **rules):
    wall = assemble(BLOCKS, policy(expression, **rules), task="Which fruit?")
    return [(placement.block.id, placement.text) for placement in wall.placements]


def test_returning_every_block_gives_the_usual_wall():
    assert assemble(BLOCKS, policy("blocks")) == assemble(BLOCKS, Policy())


def test_it_chooses_orders_rewrites_and_repeats():
    assert shown("[blocks[3], blocks[4], dict(blocks[2], text=task.upper()), blocks[3]]") == [
        ("rules", "Be brief."),
        ("b", "Pears."),
        ("task", "Which fruit?"),
        ("a", "WHICH FRUIT?"),
        ("b", "Pears."),
        ("cue", "Next step."),
    ]


def test_a_result_is_masked_without_its_call_and_brings_its_call_along():
    wall = dict(shown("[b for b in blocks if b['id'] in ('call-1', 'result-2')]"))
    assert wall["result-1"] == "[result-1 is masked]"
    assert "call-2" in wall and "call-3" not in wall and "result-3" not in wall


def test_a_masked_result_is_hidden_from_the_code_too():
    blocks = [*BLOCKS[:6], replace(BLOCKS[6], brief="Secret")]
    unmask = policy("[dict(b, text=b['brief'] or b['text']) for b in blocks]", never=["result"])
    assert "Secret" not in assemble(blocks, unmask).text


def test_newly_rewritten_text_does_not_count_as_read_before():
    aged = policy(
        "[dict(b, text=f\"Age {b['age']}\") if b['kind'] == 'result' else b for b in blocks]"
    )
    transcript = act(ready_to_book(begin(arm=aged)), "get_pricing").transcript
    wall = transcript.iterations[2].wall
    results = sum(p.tokens for p in wall.placements if p.block.kind == "result")
    latest_call = wall.placements[-2].tokens
    assert wall.tokens - reread(transcript)[2] == results + latest_call


def test_the_budget_cuts_what_it_wrote():
    long = "[dict(b, text='word ' * 500) if b['id'] == 'a' else b for b in blocks]"
    assert assemble(BLOCKS, policy(long, budget=100)).tokens <= 100


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 10), st.sampled_from([None, "", "New"])), max_size=14))
def test_whatever_it_returns_the_guarantees_hold(picks):
    changed = f"[blocks[n] if t is None else dict(blocks[n], text=t) for n, t in {picks}]"
    wall = assemble(BLOCKS, policy(changed))
    originals = {p.block.id: p.text for p in wall.placements if not p.repeated}
    assert (originals["rules"], originals["task"]) == ("Be brief.", "Which fruit?")
    assert (wall.placements[0].block.id, wall.placements[-1].block.id) == ("rules", "cue")
    owed = set()
    for number, message in enumerate(to_request(wall).messages):
        assert message["role"] != "system" or number == 0
        if message["role"] == "tool":
            owed.remove(message["tool_call_id"])
        else:
            assert not owed
            owed = {call["id"] for call in message.get("tool_calls", ())}
            assert all(c["function"]["arguments"] == "{}" for c in message.get("tool_calls", ()))
    assert not owed


@pytest.mark.parametrize(
    ("rubbish", "cause"),
    [
        ("None", "must return a list"),
        ("'everything'", "must return a list"),
        ("[1, 2]", "must be a dictionary"),
        ("[b['id'] for b in blocks]", "must be a dictionary"),
        ("[{'id': 'made-up', 'text': 'x'}]", "not given"),
        ("[dict(blocks[2], text=7)]", "must be text"),
        ("blocks[99]", "line 2: IndexError"),
    ],
)
def test_rubbish_is_refused_with_its_cause(rubbish, cause):
    with pytest.raises(CodeError, match=cause):
        shown(rubbish)


def test_a_stored_run_keeps_its_walls_and_the_meter_sees_what_a_rewrite_lost(monkeypatch):
    cut = policy("[dict(b, text=b['text'][:20]) if b['kind'] == 'result' else b for b in blocks]")
    state = act(ready_to_book(begin(arm=cut)), "book_venue", venue_id="V1", date="2026-01-01")
    request = loop.prepare(ready_to_book(begin(arm=cut)))
    monkeypatch.setattr("course.lib.sandbox.call", None)
    stored = Transcript.from_json(json.loads(json.dumps(state.transcript.to_json())))
    assert stored.iterations[-1].request == request
    assert measure(stored, stored.iterations[-1]).missing
