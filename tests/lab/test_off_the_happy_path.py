"""The lab's pages, used as a student in a hurry would use them."""

import json

import pytest

from course.agent import loop
from course.agent.forks import fork, rewind
from course.lab.models import Run, SavedPolicy, Trial
from course.metering.models import Allowance
from course.wall.meter import measure
from course.wall.transcript import Call, Reply
from tests.support.runs import act, begin, work_off_the_queue

TRIAL = {"arms": ["crowded", "lean"], "n": 3, "seed": 1, "pages": 1}
POLICY = {"name": "my-crowded", "text": "plain", "results": "plain", "other_documents": "omit"}
POLICY |= {"formulation": "browse", "seed": 1, "pages": 1, "on_clash": "ask", "do": "save"}


@pytest.mark.parametrize(
    ("cap", "reason"),
    [({"iterations": 2}, "cap of 2 on iterations"), ({"seconds": 1}, "cap of 1 seconds")],
)
def test_a_trial_says_which_cap_stopped_it_and_resumes_under_a_raised_one(
    client, student, provider, cap, reason
):
    Allowance.objects.create(id=1, **cap)
    address = client.post("/lab/trial/venue/", TRIAL).url
    Run.objects.update(seconds=2)
    work_off_the_queue()
    page = client.get(address).text
    assert "6 runs ended with no verdict" in page
    assert reason in page

    Allowance.objects.update(iterations=10, seconds=600)
    client.post(f"{address}resume/")
    work_off_the_queue()
    assert not Run.objects.exclude(outcome__in=("passed", "failed")).exists()
    assert len(provider.received) == 24


def test_resuming_under_the_same_iteration_cap_calls_nothing(client, student, provider):
    Allowance.objects.create(id=1, iterations=1)
    address = client.post("/lab/trial/venue/", TRIAL).url
    for _ in range(2):
        work_off_the_queue()
        client.post(f"{address}resume/")
    assert len(provider.received) == 6


@pytest.mark.parametrize(
    ("address", "fields"),
    [
        ("/lab/trial/venue/", TRIAL),
        ("/labs/venue-pair/start/", {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 1}),
        ("/lab/play/venue/", {"arm": "lean", "seed": 1, "pages": 1}),
        ("/lab/walls/venue/", POLICY | {"do": "run"}),
        ("/transcripts/venue-lean-1000/fork/2/", {"do:result-1": "remove"}),
    ],
)
def test_a_double_click_starts_one_trial(client, student, provider, address, fields):
    assert client.post(address, fields).url == client.post(address, fields).url
    assert Trial.objects.count() == 1
    assert not Run.objects.exclude(outcome="").exists()


def test_a_second_policy_of_one_name_is_asked_about(client, student):
    def saved():
        return {row.name: row.policy.results for row in SavedPolicy.objects.all()}

    client.post("/lab/walls/venue/", POLICY)
    assert 'value="my-crowded-2"' in client.get("/lab/walls/venue/").text
    second = POLICY | {"results": "brief"}
    assert "Not saved yet" in client.post("/lab/walls/venue/", second, follow=True).text
    assert saved() == {"my-crowded": "plain"}
    client.post("/lab/walls/venue/?on_clash=rename", second)
    assert saved() == {"my-crowded": "plain", "my-crowded-2": "brief"}
    page = client.post("/lab/walls/venue/?on_clash=replace", second, follow=True)
    assert "Replaced your earlier my-crowded" in page.text
    assert saved()["my-crowded"] == "brief"


def test_a_misspelt_tool_is_warned_of_and_still_saved(client, student):
    rules = {"never": "get_pricng, get_availability, result-2, cue"}
    page = client.post("/lab/walls/venue/", POLICY | rules, follow=True).text
    assert page.count("does nothing in venue") == 1
    assert "Did you mean &quot;get_pricing&quot;?" in page
    assert SavedPolicy.objects.exists()


@pytest.mark.parametrize(
    ("removed", "gone"), [("reply-1", {"reply-1"}), ("call-1.2", {"call-1.2", "result-1.2"})]
)
def test_a_fork_removes_only_what_was_chosen(removed, gone):
    calls = (Call("get_availability", "{}"), Call("get_pricing", "{}"))
    state = loop.advance(loop.advance(begin(), Reply("Both at once.", calls)), Reply("Done."))
    before = rewind(state, 2)
    wall = loop.next_iteration(fork(before, before.setup, {removed: "remove"}, {})).wall
    assert {omission.block.id for omission in wall.left_out} == gone


def test_a_forks_page_says_what_changed(client, student, provider):
    changes = {"do:call-3": "remove", "text:task": "Book anything on 2026-03-01."}
    page = client.post("/transcripts/venue-lean-1000/fork/4/", changes, follow=True).text
    for change in ("Removed: get_pricing()", "Removed: Result of get_pricing", "Changed: Task"):
        assert change in page
    assert "The model is openai/scripted, not SmolLM3-3B" in page


def test_the_meter_follows_an_agent_that_skips_a_step():
    searched = act(begin(), "search_venues", city="Molde", capacity=30)
    for state, missing in ((act(searched, "get_availability"), 0), (searched, 2)):
        transcript = act(state, "book_venue", venue="V1", date=state.world["date"]).transcript
        booking = transcript.iterations[-1]
        labels = [need.label for need in booking.needs]
        assert [label for label in labels if "tool" in label] == ["The tool book_venue"]
        assert sum("size and access" in label for label in labels) == 6
        assert len(measure(transcript, booking).missing) == missing


def test_a_typo_in_a_schedule_costs_neither_the_schedule_nor_an_iteration(client, student):
    turn = client.post("/lab/play/exams/", {"arm": "lean", "seed": 1, "exams": 4}).url
    client.post(turn, {"revision": 0, "tool": "get_enrollments"})
    typed = "statistics, mon, 9:00, a\nfinanse, Tue, 9:00, A"
    fields = {"revision": 1, "tool": "post_schedule", "post_schedule-schedule": typed}
    page = client.post(turn, fields).text
    assert typed in page
    assert "Line 2: Unknown exam &quot;finanse&quot;. Did you mean &quot;finance&quot;?" in page
    assert Run.objects.get().revision == 1


def test_what_a_tool_refused_is_still_in_the_form(client, student):
    turn = client.post("/lab/play/exams/", {"arm": "lean+formulator", "seed": 1, "exams": 4}).url
    client.post(turn, {"revision": 0, "tool": "get_enrollments"})
    typed = "finance, statistics\nstatistics, finance"
    fields = {"revision": 1, "tool": "solve_constraints", "solve_constraints-before": typed}
    page = client.post(turn, fields, follow=True).text
    assert "No schedule exists" in page
    assert f"{typed}</textarea>" in page


def test_the_list_of_runs_tells_them_apart(client, student, provider):
    client.post("/lab/trial/venue/", TRIAL)
    work_off_the_queue()
    client.post("/lab/trial/venue/", TRIAL | {"seed": 7, "pages": 2})
    page = client.get("/lab/").text
    for said in ("seeds 1 to 3, 1 pages", "lean: 3 passed", "seeds 7 to 9", "lean: 3 unfinished"):
        assert said in page


def test_a_saving_that_breaks_the_cache_is_shown_to_cost_more(client, student):
    messages = [{"role": "user", "content": "Read on."}]
    for n in range(14):
        call = {"id": str(n), "type": "function", "function": {"name": "read", "arguments": "{}"}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": str(n), "content": f"page{n} " * 700},
        ]
    log = client.post("/lab/import/", {"text": json.dumps(messages)}).url
    page = client.get(f"{log}mark/")
    saving = {policy.mask_after: saving for policy, saving, _ in page.context["savings"]}[5]
    assert saving.cost_after < saving.cost_before
    assert saving.cached_cost_after > 2 * saving.cached_cost_before
    assert "costs more" in page.text
