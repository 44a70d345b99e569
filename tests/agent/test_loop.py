import json

import pytest

from course.agent import loop
from course.agent.state import State
from course.scenarios.venue.world import key_line
from course.wall.policy import Policy
from course.wall.transcript import Call, Reply
from tests.support.runs import act, begin, ready_to_book, venue_that


def test_the_verdict_comes_from_the_world_and_not_from_the_models_claim():
    state = loop.advance(begin(), Reply("I have booked an accessible venue."))
    assert (state.verdict.outcome, state.verdict.kind) == ("failed", "gave up")
    assert state.verdict.reason.startswith("Nothing was booked.")


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (Call("search_venues", '{"city": "Mol'), "must be one JSON object"),
        (Call("search_venues", "[1]"), "must be one JSON object"),
        (Call("search_venue", "{}"), 'Did you mean "search_venues"?'),
        (Call("search_venues", '{"city": "Molde"}'), "'capacity' is a required property"),
        (Call("search_venues", '{"city": "Molde", "capacity": "x"}'), "capacity: 'x' is not"),
    ],
)
def test_a_malformed_call_is_explained_to_the_agent_and_the_third_ends_the_run(call, complaint):
    state = loop.advance(begin(), Reply(calls=(call,)))
    *_, asked, answer = loop.prepare(state).messages
    assert complaint in answer["content"]
    assert isinstance(json.loads(asked["tool_calls"][0]["function"]["arguments"]), dict)
    assert state.verdict is None

    for _ in range(2):
        state = loop.advance(state, Reply(calls=(call,)))
    assert (state.verdict.outcome, state.verdict.kind) == ("failed", "malformed call")
    assert complaint in state.verdict.reason


def test_making_one_call_three_times_is_looping():
    state = begin()
    for _ in range(3):
        state = act(state, "get_pricing")
    assert state.verdict.kind == "looped"


def test_a_run_ends_at_the_iteration_cap():
    state = begin()
    while not state.verdict:
        state = act(state, "search_venues", city="Molde", capacity=len(state.blocks))
    assert (state.verdict.kind, len(state.transcript.iterations)) == ("looped", 10)


def test_parallel_calls_go_back_as_one_turn_with_a_result_for_each():
    calls = (Call("get_availability", "{}", "a"), Call("get_pricing", "", "b"))
    *_, turn, first, second = loop.prepare(loop.advance(begin(), Reply("Both.", calls))).messages
    assert turn["content"] == "Both."
    assert [call["id"] for call in turn["tool_calls"]] == ["a", "b"]
    assert (first["tool_call_id"], second["tool_call_id"]) == ("a", "b")


@pytest.mark.parametrize("model", ["openai/scripted", "embedded"])
def test_a_state_survives_json(model):
    state = ready_to_book(begin(model=model))
    revived = State.from_json(json.loads(json.dumps(state.to_json())), state.setup.scenario)
    assert revived == state
    assert loop.prepare(revived) == loop.prepare(state)


def test_advancing_leaves_the_earlier_state_alone():
    before = ready_to_book(begin())
    act(before, "book_venue", venue="V1", date=before.world["date"])
    assert before.world["booking"] is None


def allowed_calls(state):
    options = loop.prepare(state).parameters["response_format"]["json_schema"]["schema"]["anyOf"]
    return {o["properties"]["tool"]["const"]: o["properties"]["arguments"] for o in options}


def test_the_embedded_model_may_call_only_what_applies_or_answer_in_words():
    state = begin(model="embedded")
    assert set(allowed_calls(state)) == {"search_venues", "say"}
    assert loop.prepare(state).tools == []
    assert act(state, "say", text="I cannot.").verdict.kind == "gave up"


def test_every_arm_is_held_to_the_same_choices():
    crowded, lean = (ready_to_book(begin(arm=arm, model="embedded")) for arm in ("crowded", "lean"))
    assert allowed_calls(crowded) == allowed_calls(lean)
    assert len(allowed_calls(lean)["book_venue"]["properties"]["venue"]["enum"]) == 6


def test_with_no_candidate_on_the_wall_the_model_may_guess():
    state = ready_to_book(begin(arm=Policy(keep_last=0), model="embedded"))
    assert allowed_calls(state)["book_venue"]["properties"]["venue"] == {"type": "string"}


def test_an_agent_can_call_back_a_masked_result():
    state = ready_to_book(begin(arm=Policy(mask_after=1)))
    access = key_line(venue_that(state, accessible=True))
    assert access not in loop.next_iteration(state).wall.text
    assert "[result-1 is masked]" in loop.next_iteration(state).wall.text
    assert access in loop.next_iteration(act(state, "recall", id="result-1")).wall.text
