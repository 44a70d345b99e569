"""When a run ends, and whether that counts against the model."""

from dataclasses import replace

import pytest

from course.agent import guidance, loop
from course.agent.models import Model
from course.agent.scenario import Agent, Scenario, Tool
from course.agent.state import Arm, Caps, Setup
from course.wall.transcript import Reply, Verdict
from tests.support.runs import act, begin, ready_to_book

QUESTION = Reply("Shall I go ahead? ")


def capped(state, **caps):
    return replace(state, setup=replace(state.setup, caps=Caps(**caps)))


def paging(pages):
    def next_page(world):
        world["read"] += 1
        return pages[world["read"] - 1]

    scenario = Scenario(
        name="paging",
        title="Read on",
        make_world=lambda random, dials: {"read": 0},
        task=lambda world: "Read every page.",
        formulations={
            "default": (Agent("agent", "Read.", (Tool("next", "Go on.", {}, next_page),)),)
        },
        check=lambda world, blocks: Verdict("passed" if world["read"] == 5 else "failed", "Read."),
        finished=lambda world: world["read"] == 5,
    )
    state = loop.start(Setup(scenario, Arm.parse(scenario, "lean"), 1, {}, Model("openai/a")))
    while not state.verdict:
        state = act(state, "next")
    return state.verdict


def test_one_call_with_new_results_goes_on_and_with_the_same_result_is_a_loop():
    assert paging("abcde").outcome == "passed"
    assert paging("abaae").kind == "looped"


@pytest.mark.parametrize(
    ("cap", "ending"), [(9, ("error", "iteration cap")), (10, ("failed", "looped"))]
)
def test_only_the_scenarios_own_limit_on_iterations_is_a_failure(cap, ending):
    state = capped(begin(), iterations=cap)
    while not state.verdict:
        state = act(state, "search_venues", city="Molde", capacity=state.steps)
    assert (state.verdict.outcome, state.verdict.kind) == ending
    assert str(cap) in state.verdict.reason


def test_a_run_that_finishes_on_its_last_allowed_iteration_is_judged():
    state = ready_to_book(capped(begin(), iterations=4))
    assert (
        act(state, "book_venue", venue="V1", date=state.world["date"]).verdict.outcome == "passed"
    )


@pytest.mark.parametrize(
    ("model", "cap", "asked", "outcome"),
    [
        ("openai/gpt-4o-mini", 100, 100, "error"),
        ("openai/gpt-4o-mini", 9000, 9000, "error"),
        ("openai/gpt-4o-mini", 99_000, 16_384, "failed"),
        ("openai/unlisted", None, 4096, "error"),
        ("own.gguf", 100, 100, "error"),
    ],
)
def test_only_the_models_own_limit_on_output_is_a_failure(model, cap, asked, outcome):
    state = capped(begin(model=model), output_tokens=cap)
    assert loop.prepare(state).parameters["max_tokens"] == asked
    state = loop.advance(state, Reply("Let me think", truncated=True, cost=0.5))
    assert (state.verdict.outcome, state.transcript.cost) == (outcome, 0.5)
    assert outcome == "failed" or f"cap of {asked:,} on output tokens" in state.verdict.reason


@pytest.mark.parametrize("arm", ["crowded", "lean+filter"])
def test_an_agents_first_question_gets_the_fixed_reply_and_its_second_ends_the_run(arm):
    state = loop.advance(begin(arm=arm), QUESTION)
    assert state.verdict is None
    assert loop.prepare(state).messages[-1] == {"role": "user", "content": guidance.ANSWER}
    assert loop.advance(state, QUESTION).verdict.kind == "gave up"


def test_a_question_from_an_agent_with_no_tools_is_its_brief():
    assert loop.advance(begin("editor"), QUESTION).agent.name == "editor"
