"""The seams of the agent core, and what it owes to earlier releases."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from course import config
from course.agent import loop
from course.agent.embedded.weights import KNOWN
from course.agent.forks import rewind
from course.agent.models import Model
from course.agent.scenario import Agent, Delegation, Scenario, Tool
from course.agent.state import Arm, Setup, State
from course.lib.errors import BadInputError
from course.markup.includes import OURS, _our_definition
from course.scenarios import scenario_named
from course.wall.policy import Policy
from course.wall.transcript import Call, Reply, Verdict
from tests.support.runs import act, begin

CITED = {
    "leanwall:loop": "run start prepare next_iteration advance act halt record _hand_over _judge",
    "leanwall:assemble": "assemble is_pinned render refuse age closing withdraw",
    "leanwall:budget": "BudgetError fit _least_relevant_first _importance _step_down _compress "
    "_truncate _mask",
}
FORMAT_1 = Path(__file__).parents[1] / "inputs/runs/format-1.json"


@pytest.mark.parametrize("source", CITED)
def test_the_names_that_lessons_cite_are_all_there(source):
    file = config.PACKAGE / OURS[source]
    for name in CITED[source].split():
        assert name in _our_definition(file.read_text(encoding="utf-8"), name, file)


def test_a_run_assembles_each_wall_once(monkeypatch):
    assembled, assemble = [], loop.assemble
    monkeypatch.setattr(loop, "assemble", lambda *a, **k: assembled.append(a) or assemble(*a, **k))
    *_, state = loop.run(begin(), lambda request: Reply(calls=(Call("get_pricing", "{}"),)))
    assert len(assembled) == len(state.transcript.iterations) == 3


def test_history_only_grows_so_a_fork_inherits_no_summary_from_its_future():
    first = begin("editor", Policy(documents=1, other_documents="summary"))
    state = loop.advance(loop.advance(first, Reply("One story.")), Reply("Another story."))
    assert [it.purpose for it in state.transcript.iterations] == ["summary", "summary"]
    assert state.transcript.blocks[: len(first.blocks)] == first.blocks
    assert "in summary: Another story." in loop.next_iteration(state).wall.text
    assert State.from_json(
        json.loads(json.dumps(state.to_json())), state.setup.scenario
    ).blocks == (state.blocks)
    assert [block.summary is not None for block in rewind(state, 2).blocks].count(True) == 1
    assert loop.prepare(rewind(state, 1)) == loop.prepare(first)


def test_a_status_is_not_read_from_a_results_text():
    echo = Tool("echo", "Echo.", {"n": {}}, lambda world, n: f"Error: malformed call. {n}")
    state = start_with(Agent("lead", "Lead.", (echo,)))
    for n in range(3):
        state = act(state, "echo", n=n)
    assert state.verdict is None


def start_with(agent):
    scenario = Scenario(
        name="own",
        title="Own",
        make_world=lambda random, dials: {},
        task=lambda world: "Go.",
        formulations={"default": (agent,)},
        check=lambda world, blocks: Verdict("passed", "Done."),
    )
    return loop.start(Setup(scenario, Arm.parse(scenario, "crowded"), 1, {}, Model("openai/a")))


def test_each_helper_has_a_wall_and_a_policy_of_its_own_and_reports_to_its_call():
    reader = Agent("reader", "Read.", policy=Policy(never="task"))
    send = Tool("send", "Send.", {"to": {}}, lambda world, to: Delegation("reader", f"Read {to}."))
    state = start_with(Agent("lead", "Lead.", (send,), helpers=(reader,)))
    calls = (Call("send", '{"to": "A"}', "a"), Call("send", '{"to": "B"}', "b"))
    state = loop.advance(state, Reply(calls=calls))
    assert loop.next_iteration(state).wall.text == "Read.\n\nBrief from the lead: Read A."
    state = loop.advance(State.from_json(state.to_json(), state.setup.scenario), Reply("Red."))
    assert loop.next_iteration(state).wall.text == "Read.\n\nBrief from the lead: Read B."
    state = loop.advance(state, Reply("Blue."))
    reports = [(m["tool_call_id"], m["content"]) for m in loop.prepare(state).messages[-2:]]
    assert reports == [("a", "Red."), ("b", "Blue.")]
    assert rewind(state, 3).agent.name == "reader 2"
    assert loop.advance(state, Reply("Red and blue.")).verdict.outcome == "passed"


def test_a_run_in_flight_in_format_1_keeps_its_model_and_walls_and_goes_on():
    state = State.from_json(json.loads(FORMAT_1.read_text()), scenario_named("editor"))
    assert (state.setup.model.name, state.agent.name, state.steps) == ("smollm2-1.7b", "editor", 2)
    assert [block.status for block in state.blocks if block.kind == "result"] == ["malformed"]
    assert rewind(state, 1).agent.name == "planner"

    state = act(state, "say", text="I give up.")
    stored = State.from_json(json.loads(json.dumps(state.to_json())), state.setup.scenario)
    *earlier, last = stored.transcript.iterations
    assert all(it.request.digest == it.reply.request_digest for it in earlier)
    assert last.wall.text.endswith('call surround_with_tag, or use the tool "say" to finish.')
    assert stored.transcript.is_advised


def test_a_newer_format_is_refused():
    state = begin()
    with pytest.raises(BadInputError, match="Upgrade Leanwall"):
        State.from_json(state.to_json() | {"format": 99}, state.setup.scenario)


def test_the_previous_embedded_model_serves_until_the_latest_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANWALL_MODELS", str(tmp_path))
    assert Model("embedded").title == "SmolLM3-3B"
    KNOWN["smollm2-1.7b"].path.touch()
    begun = begin(model="embedded")
    KNOWN["smollm3-3b"].path.touch()
    assert Model("embedded").title == "SmolLM3-3B"
    revived = State.from_json(begun.to_json(), begun.setup.scenario)
    assert revived.setup.model.title == "SmolLM2-1.7B-Instruct"
    assert revived.setup == replace(begun.setup, model=Model("smollm2-1.7b"))
