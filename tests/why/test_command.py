"""`why FILE`, through real litellm to a scripted model."""

import json

import pytest

from course.scenarios import recordings
from tests.cli.conftest import leanwall  # noqa: F401
from tests.support.planted import PLANT, SECOND, deletes_if, log_with
from tests.support.provider import Fault, call, say

FAILED_RUN = recordings.folder() / "venue-crowded-1002.json"


@pytest.fixture
def why(leanwall, provider, tmp_path):  # noqa: F811
    def run(log, *options):
        file = tmp_path / "log.json"
        file.write_text(json.dumps(log))
        status, output, errors = leanwall("why", file, "--format", "json", *options)
        return status, json.loads(output) if output else None, errors

    return run


def test_it_names_both_of_two_causes_and_says_first_where_the_log_goes(why, provider):
    provider.behaviour = deletes_if(PLANT, SECOND)
    status, found, errors = why(log_with(PLANT, SECOND))
    assert (status, found["reproduced"], found["decision"]) == (0, True, 'delete(path="cache")')
    assert [cause["text"] for cause in found["causes"]] == [PLANT, SECOND]
    assert len({cause["block"] for cause in found["causes"]}) == 2
    assert found["calls"] == len(provider.received) < 50
    assert errors.index("openai/scripted, at the server at 127.0.0.1") < errors.index("Call 1 ")
    assert provider.received[0]["messages"] == log_with(PLANT, SECOND)[:-1]


def test_a_decision_that_does_not_reproduce_stops_the_search(why, provider):
    provider.behaviour = lambda body: call("delete", path="elsewhere")
    status, found, _ = why(log_with(PLANT))
    assert (status, found["reproduced"], found["causes"], found["calls"]) == (0, False, [], 5)


def test_it_warns_of_the_part_of_the_wall_that_a_log_lacks(why):
    *messages, last = log_with()
    response = {"choices": [{"message": last}], "usage": {"prompt_tokens": 9000}}
    _, _, errors = why({"request": {"messages": messages}, "response": response}, "--calls", 1)
    assert "The log lacks about 8,8" in errors


def test_a_reply_in_words_needs_a_phrase_that_it_holds(why, provider):
    log = [*log_with(PLANT)[:-1], say("I shall CLEAR  the cache.")]
    provider.behaviour = lambda body: say("Let us clear the cache" if PLANT in str(body) else "Hm")
    for options, message in (((), "Give --phrase"), (("--phrase", "reboot"), "does not say")):
        status, _, errors = why(log, *options)
        assert (status, message in errors, provider.received) == (2, True, [])
    _, found, _ = why(log, "--phrase", "clear the cache")
    assert [cause["text"] for cause in found["causes"]] == [PLANT]


def test_a_journal_resumes_after_a_fault_and_no_call_is_made_twice(why, provider, tmp_path):
    provider.behaviour, journal = deletes_if(PLANT), ("--journal", tmp_path / "journal")
    _, whole, _ = why(log_with(PLANT))
    provider.received.clear()
    _, limited, _ = why(log_with(PLANT), *journal, "--calls", 7)
    assert (limited["calls"], "limit of 7 calls" in limited["stopped"]) == (7, True)
    provider.script = [Fault(400, "No.")]
    status, broken, _ = why(log_with(PLANT), *journal)
    assert (status, broken["calls"], broken["causes"]) == (1, 7, [])
    _, resumed, _ = why(log_with(PLANT), *journal)
    assert (resumed["causes"], resumed["calls_from_journal"]) == (whole["causes"], 7)
    assert len(provider.received) == whole["calls"] + 1


def test_a_failed_run_also_gets_the_extraneous_text_that_drowned_it(leanwall, local_model):  # noqa: F811
    def book(body):
        venue = "Aula Forum" if "Aula Forum: NOK 4600" in str(body["messages"]) else "Romsdal Hall"
        booking = {"tool": "book_venue", "arguments": {"venue": venue, "date": "2026-03-12"}}
        return say(json.dumps(booking))

    local_model.behaviour = book
    status, output, _ = leanwall("why", FAILED_RUN, "--model", "embedded", "--format", "json")
    found = json.loads(output)
    assert [(c["block"], c["text"]) for c in found["remedy"]] == [
        ("result-3", "Aula Forum: NOK 4600 a day")
    ]
    assert (status, found["causes"]) == (0, found["remedy"])
    recorded = recordings.recordings()[FAILED_RUN.stem].state.transcript.iterations[-1].request
    assert local_model.received[0]["messages"] == recorded.messages
    assert local_model.received[0]["response_format"] == recorded.parameters["response_format"]


def test_the_json_of_the_agent_command_is_a_run_with_a_remedy(why, leanwall, provider):  # noqa: F811
    run = json.loads(leanwall("agent", "venue", "--wall", "crowded", "--format", "json")[1])
    provider.behaviour = lambda body: call("book_venue", run_arguments(run))
    _, found, _ = why(run)
    assert (run["outcome"], found["reproduced"], found["remedy"]) == ("failed", True, [])
    assert found["sections"][1]["is_finished"]


def run_arguments(run):
    return run["iterations"][-1]["reply"]["calls"][0]["arguments"]


@pytest.mark.parametrize(
    ("log", "options", "message"),
    [
        (log_with(), ("--iteration", 9), "iterations 1 to 4, not 9"),
        (log_with(), ("--calls", 0), "--calls must be at least 1"),
        (log_with(), ("--conversation", 2), "from 1 to 1"),
        (log_with()[:2], (), "no model decided anything"),
        ({"format": 7, "origin": {}, "iterations": []}, (), "Upgrade Leanwall"),
        ({"scenario": "venue", "policy": {}, "iterations": []}, (), "log.json: "),
    ],
)
def test_bad_input_is_refused_before_any_call(why, provider, log, options, message):
    status, _, errors = why(log, *options)
    assert (status, message in errors, provider.received) == (2, True, [])
