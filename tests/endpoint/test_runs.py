"""How calls gather into runs, and what becomes of a run."""

import pytest
from django.test import override_settings

from course.classroom import quota
from course.classroom.models import Cohort, Member
from course.cockpit.models import StoredTranscript
from course.endpoint import runs
from course.endpoint.models import AgentRun, Key
from course.exercises.models import Draft
from tests.support.agents import TOOLS, Agent, results_for, user
from tests.support.classes import hand_in
from tests.support.provider import call, say

TASK = user("Seats in Fjord?")


def calls_by_run():
    return list(AgentRun.objects.order_by("created_at").values_list("calls", flat=True))


def step(agent, messages, tool="count_seats"):
    """Make one call that is answered with a tool call, and return the longer history."""
    reply = agent.ask(messages, call(tool, room="Fjord"), tools=TOOLS)
    return [*messages, reply, *results_for(reply)]


def test_a_runs_calls_make_one_transcript_and_a_rerun_makes_another(agent):
    for _ in range(2):
        agent.ask(step(agent, [TASK]), say("42"), tools=TOOLS)
    assert calls_by_run() == [2, 2]
    transcript = StoredTranscript.objects.first().transcript
    assert (transcript.title, transcript.origin.kind) == ("Seats in Fjord?", "live")
    assert [b.kind for b in transcript.blocks] == ["tool", "user", "call", "result", "assistant"]


def test_runs_of_one_task_stay_apart_while_they_take_turns(agent):
    one, two = step(agent, [TASK], "a"), step(agent, [TASK], "b")
    one, two = step(agent, one, "c"), step(agent, two, "d")
    step(agent, one, "e")
    stored = StoredTranscript.objects.order_by("created_at")
    tools = [[b.tool for b in s.transcript.blocks if b.kind == "call"] for s in stored]
    assert tools == [["a", "c", "e"], ["b", "d"]]


def test_a_rerun_that_opens_with_examples_is_still_another_run(agent):
    for _ in range(2):
        step(agent, step(agent, [user("Seats in Lake?"), say("7"), TASK]))
    assert calls_by_run() == [2, 2]


def test_an_agent_that_trims_or_masks_stays_in_its_run_and_each_wall_is_what_was_sent(agent):
    history = step(agent, step(agent, [TASK], "a"), "b")
    history[2] = history[2] | {"content": "[masked]"}
    history = step(agent, history, "c")
    step(agent, [user("In short: two rooms."), *history[-2:]], "d")
    iterations = AgentRun.objects.get().stored.transcript.iterations
    received = agent.provider.received
    assert [it.request.messages for it in iterations] == [body["messages"] for body in received]
    assert received[2]["messages"][2]["content"] == "[masked]"
    assert len(iterations[-1].wall.left_out) == 5


def test_a_header_gathers_calls_that_share_nothing(agent):
    for name, text in (("plan", "One"), ("other", "Two"), ("plan", "Three")):
        agent.ask(text, run=name)
    assert dict(AgentRun.objects.values_list("title", "calls")) == {"plan": 2, "other": 1}


def test_two_peoples_calls_never_meet(room, agent, provider):
    step(Agent(room.other.user, provider), step(agent, [TASK]))
    assert calls_by_run() == [1, 1]


@pytest.mark.parametrize(
    ("meanwhile", "left"),
    [
        (lambda agent: agent.ask("Beside", run="plan"), [3]),
        (lambda agent: AgentRun.objects.get().hand_in(), [1, 1]),
        (lambda agent: StoredTranscript.objects.all().delete(), [1]),
    ],
    ids=["another call", "handed in", "deleted"],
)
def test_a_call_is_kept_when_its_run_changes_under_it(agent, monkeypatch, meanwhile, left):
    agent.ask("One", run="plan")
    store = runs.store

    def store_late(*arguments):
        monkeypatch.setattr(runs, "store", store)
        meanwhile(agent)
        return store(*arguments)

    monkeypatch.setattr(runs, "store", store_late)
    agent.ask("Two", run="plan")
    assert calls_by_run() == left


def test_a_run_is_private_until_it_is_handed_in_and_then_never_changes(room, agent):
    history, run = step(agent, [TASK]), AgentRun.objects.get()
    address = run.get_absolute_url()
    room.student.post(f"/agent/runs/{run.id}/hand-in/", {"exercise": "explain"})
    assert Draft.objects.get().answers == {"evidence": str(run.id)}
    assert f'value="{run.id}" selected' in room.student.get("/lessons/all/").text
    assert room.assistant.get(address).status_code == 404

    Draft.objects.all().delete()
    submission = hand_in(room.student, text="See the run", evidence=run.id)
    assert address in room.assistant.get(f"/classes/a/grade/{submission.id}/").text
    assert "Seats in Fjord?" in room.assistant.get(address).text
    step(agent, history)
    room.student.post(f"/agent/runs/{run.id}/delete/")
    assert calls_by_run() == [1, 1]


def test_nobody_hands_in_another_persons_run(room, agent):
    agent.ask("Mine")
    assert hand_in(room.other, text="Theirs", evidence=AgentRun.objects.get().id).agent_run is None
    assert AgentRun.objects.get().withheld


def test_runs_count_against_the_quota_until_they_are_deleted(room, agent, provider):
    with override_settings(QUOTA_MB=1):
        agent.ask("seats " * 100_000)
        assert quota.used_by(room.student.user) > 600_000
        status, error = agent.error(messages=[user("rooms " * 100_000)])
        assert (status, len(provider.received)) == (429, 1)
        assert "limit of 1 MB" in error["message"]
        room.student.post(f"/agent/runs/{AgentRun.objects.get().id}/delete/")
        agent.ask("rooms " * 100_000)


def test_keys_and_runs_are_downloaded_and_erased(room, agent):
    agent.ask("My private task")
    work = room.student.get("/my-work.json").json()
    assert work["transcripts"][0]["blocks"][0]["text"] == "My private task"
    assert [key["ending"] for key in work["agent_keys"]] == [agent.key[-4:]]
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert not any(table.objects.exists() for table in (Key, AgentRun, StoredTranscript))
    assert agent.error()[0] == 401


def test_erasing_from_one_class_spares_the_runs_in_another(room, agent):
    agent.ask("For A")
    Member.objects.create(cohort=Cohort.objects.get(slug="b"), user=room.student.user)
    agent.ask("For B")
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert AgentRun.objects.get().title == "For B"
