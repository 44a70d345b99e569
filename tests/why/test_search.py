"""The search itself, on walls and models that are plain functions."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.agent.decisions import Decision
from course.agent.faults import ModelError
from course.agent.models import Model
from course.lib.stats import fisher_p
from course.scenarios.recordings import recordings
from course.wall.blocks import Block, Placement, Wall
from course.wall.formats.reading import read_log
from course.wall.transcript import Call, Reply
from course.why.search.answers import Answers
from course.why.search.evidence import Evidence
from course.why.search.inquiry import Inquiry
from course.why.search.lines import lines_of, without
from course.why.search.narrowing import Narrowing
from course.why.search.question import Question
from tests.support.planted import PLANT, SECOND, log_with

BLOCKS = {line: line // 8 for line in range(80)}
HOSTED = Model("openai/scripted")
DELETE = Reply(calls=(Call("delete", '{"path": "cache"}'),))


def narrowed(recurs):
    evidence = Evidence(recurs)
    assert evidence.reproduces()
    narrowing = Narrowing(evidence, BLOCKS, most=3)
    list(narrowing.steps())
    return narrowing


def question_about(log, model=HOSTED):
    (transcript,) = read_log(json.dumps(log).encode(), "log").transcripts
    return Question.about(transcript, len(transcript.iterations), model)


def report_on(question, ask, limit=96):
    inquiry = Inquiry(question, Answers(ask, limit))
    inquiry.run()
    return inquiry.report


@given(st.frozensets(st.sampled_from(list(BLOCKS)), max_size=4))
def test_causes_that_back_each_other_up_are_one_finding(causes):
    findings = narrowed(lambda removed: not causes or not causes <= removed).findings
    assert [finding.lines for finding in findings] == [causes] * bool(causes)


def test_causes_that_are_each_required_are_separate_findings():
    findings = narrowed(lambda removed: 5 not in removed and not {40, 70} <= removed).findings
    assert {finding.lines for finding in findings} == {frozenset({5}), frozenset({40, 70})}


def test_a_line_that_matters_only_on_a_shortened_wall_is_not_blamed():
    findings = narrowed(lambda gone: 60 not in gone or (3 not in gone and 79 in gone)).findings
    assert findings[0].lines == {60}


def test_a_cause_is_found_even_if_the_empty_wall_gets_the_same_decision():
    warning, override = 3, 60
    findings = narrowed(lambda removed: warning in removed or override not in removed).findings
    assert [finding.lines for finding in findings] == [{override}]


@pytest.mark.parametrize("causes", [set(), {17}, {17, 55}])
def test_with_noise_the_planted_lines_are_named_and_no_others(causes):
    for random in map(Random, range(15)):

        def recurs(removed, random=random):
            return (not causes or not causes <= removed) != (random.random() < 0.15)

        narrowing = narrowed(recurs)
        assert set().union(*(finding.lines for finding in narrowing.findings)) == causes
        assert all((finding.p_value or 0) <= 0.05 for finding in narrowing.findings)


def test_the_p_value_is_fishers_times_the_walls_tried():
    assert fisher_p((9, 10), (1, 10)) == pytest.approx(101 / 184756)
    evidence = Evidence(lambda removed: not removed)
    for removed in [()] * 5 + [(1,)] * 5 + [(2,), (3,)]:
        evidence.ask(frozenset(removed))
    assert evidence.p_value(frozenset({1})) == pytest.approx(3 / 252)


def test_every_limit_is_kept_and_blocks_are_named_before_lines():
    question, stages = question_about(log_with(PLANT, SECOND)), []
    for limit in range(1, 45):
        sent = []

        def ask(request, sent=sent):
            sent.append(text := str(request.messages))
            return DELETE if PLANT in text or SECOND in text else Reply("No.")

        report = report_on(question, ask, limit)
        assert report.calls == len(sent) <= limit
        stages.append([found.is_narrowed for found in report.sections[0].found])
    assert stages == sorted(stages)
    assert (stages[0], [False] in stages, stages[-1]) == ([], True, [True])


def test_a_reply_cut_by_our_cap_is_a_fault_and_not_another_decision():
    with pytest.raises(ModelError, match="cap of 4,096"):
        report_on(question_about(log_with()), lambda request: Reply("Let me", truncated=True))


def test_a_poisoned_tool_description_is_found_and_its_definition_stays_valid():
    described = {"name": "delete", "description": f'Deletes "a" \\n path.\n{PLANT}\nQuick.'}
    log = {"messages": log_with(), "tools": [{"type": "function", "function": described}]}

    def ask(request):
        (tool,) = request.tools
        assert tool["function"]["name"] == "delete"
        return DELETE if PLANT in tool["function"]["description"] else Reply("No.")

    (found,) = report_on(question_about(log), ask).sections[0].found
    assert [(quote.title, quote.text) for quote in found.quotes] == [("Tool delete", f"{PLANT}\\n")]


@given(st.text('ab. \n\\n"é{},', max_size=40), st.integers(1, 12), st.randoms())
def test_a_call_stays_json_whichever_lines_are_removed(text, times, random):
    call = Block("c", "call", json.dumps({"a": text * times, "b": [text]}))
    wall = Wall((Placement(call, "plain", 0),))
    removed = [line for line in lines_of(wall) if random.random() < 0.5]
    assert json.loads(without(wall, removed).text).keys() == {"a", "b"}


def test_a_one_line_task_can_be_blamed_for_all_but_its_first_sentence():
    log = log_with()
    log[1]["content"] = f"Fix the build. {SECOND} Thanks."

    def ask(request):
        (task,) = (each["content"] for each in request.messages if each["role"] == "user")
        return DELETE if task.startswith("Fix the build.") and SECOND in task else Reply("No.")

    assert report_on(question_about(log), ask).summary == f"it turns on “{SECOND}”"


def test_a_long_line_is_split_into_its_items():
    result = Block("r", "result", json.dumps([{"note": f"item {n}"} for n in range(30)]))
    lines = lines_of(Wall((Placement(result, "plain", 0),)))
    assert (len(lines), lines[7].text) == (30, '{"note": "item 7"}, ')


def test_decisions_match_on_tools_and_arguments_alone():
    one = Decision("Hm.", (Call("a", '{"x": 1, "y": "é"}', "id"), Call("b", "")))
    assert one.has_calls_of(Decision("", (Call("b", "{}"), Call("a", '{"y":"\\u00e9","x":1.0}'))))
    assert not one.has_calls_of(Decision("", (Call("b", "{}"), Call("a", '{"x": 2, "y": "é"}'))))
    assert not one.has_calls_of(Decision("", one.calls[:1]))


def test_a_local_models_run_goes_to_a_hosted_model_with_native_tools_and_no_cue():
    transcript = recordings()["venue-crowded-1002"].state.transcript
    sent = Question.about(transcript, 4, HOSTED).iteration
    request = sent.request
    assert {need.block for need in sent.needs} <= {p.block.id for p in sent.wall.placements}
    assert [tool["function"]["name"] for tool in request.tools][-1] == "book_venue"
    arguments = request.messages[2]["tool_calls"][0]["function"]["arguments"]
    assert json.loads(arguments) == {"city": "Molde", "capacity": 45}
    assert (request.messages[-1]["role"], request.parameters) == ("tool", {"max_tokens": 4096})


def test_a_log_goes_to_a_local_model_as_text_with_a_constrained_reply():
    question = question_about(log_with(PLANT), Model("smollm3-3b"))

    def ask(request):
        assert (request.tools, "response_format" in request.parameters) == ([], True)
        tool = "delete" if PLANT in str(request.messages) else "read"
        return Reply(json.dumps({"tool": tool, "arguments": {"path": "cache"}}))

    assert report_on(question, ask).summary == f"it turns on “{PLANT}”"


def test_a_call_with_no_result_is_given_one():
    log = log_with()
    log[3] = {"role": "user", "content": "Never mind."}
    messages = question_about(log).iteration.request.messages
    assert [message["role"] for message in messages[2:5]] == ["assistant", "tool", "user"]
