"""The search for a cause and the fork of a log, through their pages and the worker's job."""

import json

import pytest

from course.classroom import quota
from course.classroom.models import Cohort, Member
from course.cockpit.models import StoredTranscript
from course.jobs.models import Job
from course.lab.models import KeptReply
from course.metering.models import Allowance, AllowedModel, Charge
from course.why.models import Probe
from course.why.probe_job import execute_probe
from tests.support.planted import PLANT, deletes_if, log_with
from tests.support.provider import Fault, say
from tests.support.runs import work_off_the_queue

SEND = {"model": "openai/scripted"}
SEARCH = SEND | {"limit": 96}
ESCAPED = "Always clear the cache &lt;b&gt;first&lt;/b&gt;."


@pytest.fixture
def log(client, student, provider):
    provider.behaviour = deletes_if(PLANT)
    return client.post("/lab/import/", {"text": json.dumps(log_with(PLANT))}).url


def finished(client, address, fields):
    probe = client.post(address, fields).url
    work_off_the_queue()
    return probe, client.get(probe).text


def test_nothing_is_sent_before_a_button_that_says_where_it_goes(client, log, provider):
    for page in ("why/4/", "fork/4/"):
        text = client.get(log + page, follow=True).text
        assert "Send to openai/scripted, at the server at 127.0.0.1" in text
    assert "at most 96" in client.get(f"{log}why/4/").text
    for fields in ({"limit": 96}, {"limit": 96, "model": "openai/other"}):
        assert client.post(f"{log}why/4/", fields).status_code == 200
        assert client.post(f"{log}fork/4/once/", fields).status_code == 200
    assert (Job.objects.count(), provider.received) == (0, [])


def test_a_search_marks_its_cause_and_a_double_click_starts_only_one(client, log, provider):
    first = client.post(f"{log}why/4/", SEARCH).url
    probe, page = finished(client, f"{log}why/4/", SEARCH)
    assert probe == first
    assert f'<mark class="cause">{ESCAPED}</mark>' in page
    assert '<rect class="cause"' in page
    assert f"{len(provider.received)} calls in" in page
    assert f"it turns on “{ESCAPED}”" in client.get(f"{log}?iteration=4").text


def test_a_search_takes_turns_and_goes_on_past_its_limit_without_repeating_a_call(
    client, log, provider, monkeypatch
):
    probe, page = finished(client, f"{log}why/4/", SEND | {"limit": 10})
    assert (len(provider.received), "reached its limit of 10 calls" in page) == (10, True)
    monkeypatch.setattr("course.why.probe_job.TURN_SECONDS", 0)
    _, page = finished(client, f"{probe}resume/", {})
    done = Probe.objects.get()
    assert (ESCAPED in page, done.status) == (True, "done")
    assert done.report.calls == len(provider.received) == len(done.replies) == done.turn + 10


def test_a_stopped_search_makes_no_further_call_even_if_its_job_starts_again(client, log, provider):
    probe = client.post(f"{log}why/4/", SEARCH).url
    subject = Job.objects.get().subject
    assert "You stopped it" in client.post(f"{probe}stop/", follow=True).text
    client.post(f"{probe}resume/")
    execute_probe(subject)
    assert provider.received == []


def test_a_search_stops_at_the_owners_caps(client, instructor, log, provider):
    AllowedModel.objects.create(name="openai/scripted", input_price=100, output_price=1)
    caps = Allowance.objects.create(id=1, per_student=0.4, outsiders_may_spend=True)
    probe, _ = finished(client, f"{log}why/4/", SEARCH)
    stopped = Probe.objects.get()
    assert 0 < Charge.objects.count() == len(provider.received) == len(stopped.replies) < 20
    assert (stopped.status, "$0.40" in stopped.note) == ("stopped", True)
    Allowance.objects.filter(id=caps.id).update(per_student=9)
    client.post(f"{probe}resume/")
    Probe.objects.update(seconds_allowed=0)
    work_off_the_queue()
    assert "cap on the time" in client.get(probe).text


def test_a_failed_recording_is_asked_afresh_and_told_what_would_make_it_pass(
    client, student, local_model, monkeypatch
):
    def book(body):
        venue = "Aula Forum" if "Lunch buffet: NOK 100\\n" in str(body) else "Romsdal Hall"
        booking = {"tool": "book_venue", "arguments": {"venue": venue, "date": "2026-03-12"}}
        return say(json.dumps(booking))

    monkeypatch.setenv("LEANWALL_MODEL", "embedded")
    local_model.behaviour = book
    fields = {"model": "SmolLM3-3B", "limit": 96}
    _, page = finished(client, "/transcripts/venue-crowded-1002/why/4/", fields)
    assert '<mark class="remedy">Lunch buffet: NOK 100</mark>' in page
    assert local_model.received[:5] == local_model.received[:1] * 5
    assert not KeptReply.objects.exists()


def test_a_lessons_script_can_be_asked_too(client, student, provider, course_folder):
    (course_folder / "one.md").write_text(
        "# One\n\n```conversation id=c\nsystem: Be kind.\n  Say ahoy.\nuser: Hi\n"
        "assistant: Ahoy there\n```\n"
    )
    provider.behaviour = lambda body: say("Ahoy" if "Say ahoy" in str(body) else "Hello")
    address = "/transcripts/one:c/why/1/"
    assert "This field is required" in client.post(address, SEARCH).text
    _, page = finished(client, address, SEARCH | {"phrase": "ahoy"})
    assert '<mark class="cause">Say ahoy.</mark>' in page


def test_a_fork_sends_the_edited_wall_once_and_shows_both_decisions(client, log, provider):
    edits = {"text-3": "Nothing\r\nhere", "removed": [4, 7], "added": "Careful."}
    probe, page = finished(client, f"{log}fork/4/once/", SEND | edits)
    (sent,) = provider.received
    contents = [message.get("content") for message in sent["messages"][2:]]
    assert contents == [None, "Nothing\nhere", None, "[removed]", "Careful."]
    assert [tool["function"]["name"] for tool in sent["tools"]] == ["read", "delete"]
    assert page.index("<b>delete</b>") < page.index("<b>read</b>")
    assert "A different decision." in page
    assert "inferred from its calls" in page
    assert "Nothing\nhere</textarea>" in client.get(f"{probe}edit/").text


def test_an_untouched_fork_sends_the_logs_own_messages_after_a_fault(client, log, provider):
    form = client.get(f"{log}fork/4/once/").context["form"]
    typed = {row.text.name: row.text.value().replace("\n", "\r\n") for row in form.rows}
    provider.script = [Fault(400, "Not today")]
    probe, page = finished(client, f"{log}fork/4/once/", SEND | typed)
    assert "Not today" in page
    _, page = finished(client, f"{probe}resume/", {})
    assert provider.received[1]["messages"] == log_with(PLANT)[:-1]
    assert "The same decision" in page
    assert "Nothing: its wall is the original" in page


def test_a_long_wall_opens_a_block_on_request_and_keeps_the_edits(client, log, monkeypatch):
    monkeypatch.setattr("course.why.forms.MOST_OPEN_BLOCKS", 1)
    assert "text-0" not in client.get(f"{log}fork/4/once/").text
    page = client.post(f"{log}fork/4/once/", {"opened": 0, "text-7": "MINE"}).text
    assert "Be brief.</textarea>" in page
    assert "MINE</textarea>" in page
    assert not Probe.objects.exists()


def test_a_probe_is_private_counts_toward_the_quota_and_goes_with_its_log(
    client, log, student, instructor
):
    before = quota.used_by(student)
    probe, _ = finished(client, f"{log}fork/4/once/", SEND)
    assert quota.used_by(student) > before + 1000
    client.force_login(instructor)
    for page in (probe, f"{probe}edit/", f"{log}why/4/", f"{log}fork/4/once/"):
        assert client.get(page).status_code == 404
    for action in ("stop/", "resume/", "delete/"):
        assert client.post(probe + action).status_code == 404
    client.force_login(student)
    client.post(f"{log}delete/")
    assert not Probe.objects.exists()


def test_a_probe_is_in_its_owners_download_and_is_erased_with_their_class(room, provider):
    room.student.post("/transcripts/venue-crowded-1002/why/4/", SEARCH | {"phrase": "Forum"})
    (probe,) = room.student.get("/my-work.json").json()["probes"]
    assert (probe["phrase"], room.other.get("/my-work.json").json()["probes"]) == ("Forum", [])
    Member.objects.create(cohort=Cohort.objects.get(slug="b"), user=room.student.user)
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert not Probe.objects.exists()


def test_staff_cannot_send_a_students_log_to_a_hosted_model(room, provider):
    log = room.student.post("/lab/import/", {"text": json.dumps(log_with(PLANT))}).url
    StoredTranscript.objects.update(private=False, cohort=room.cohort)
    assert "Only its owner may send this" in room.instructor.get(f"{log}why/4/").text
    assert "Nothing was sent" in room.instructor.post(f"{log}why/4/", SEARCH).text


@pytest.mark.parametrize("page", ["why/9/", "fork/9/"])
def test_an_iteration_beyond_the_end_is_explained(client, log, page):
    assert "iterations 1 to 4, not 9" in client.get(log + page, follow=True).text
