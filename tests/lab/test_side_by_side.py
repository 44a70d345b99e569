from dataclasses import asdict

import pytest

from course.agent.embedded import download
from course.jobs.models import Job
from course.lab.model_download import download_model
from course.lab.models import Run, Trial
from course.lab.run_job import execute_run
from course.wall.transcript import Reply
from tests.support.hub import Hub
from tests.support.provider import KEY, Fault
from tests.support.runs import work_off_the_queue

LAB = "/labs/venue-pair/"
PAIR = {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 3}
HTMX = {"HX-Request": "true"}

pytestmark = pytest.mark.usefixtures("student")


def start(client, **changes):
    return client.post(f"{LAB}start/", PAIR | changes, headers=HTMX)


def test_both_arms_run_on_one_world_and_the_failure_shows_its_line(client, provider):
    assert "No worker is running" in start(client).text
    work_off_the_queue()
    crowded, lean = Run.objects.all()
    assert (crowded.outcome, lean.outcome) == ("failed", "passed")
    assert crowded.state.world["venues"] == lean.state.world["venues"]
    assert "It was on the wall, on line" in client.get(f"/trials/{crowded.trial_id}/bench/").text
    assert "Venue lab run" in client.get("/").text


def test_cancelling_needs_no_worker_and_no_call_is_made_after_it(client, provider):
    start(client)
    client.post(f"/trials/{Trial.objects.get().id}/cancel/")
    assert not Job.objects.exists()
    execute_run(str(Run.objects.first().id))
    assert [run.outcome for run in Run.objects.all()] == ["cancelled", "cancelled"]
    assert not provider.received


def test_a_reply_saved_before_a_crash_is_not_asked_for_again(client, provider):
    start(client)
    Run.objects.update(reply=asdict(Reply("I give up.")))
    work_off_the_queue()
    assert {run.kind for run in Run.objects.all()} == {"gave up"}
    assert not provider.received


def test_a_wrong_key_reaches_the_page_as_advice(client, provider):
    provider.behaviour = lambda body: Fault(401, KEY)
    start(client)
    work_off_the_queue()
    page = client.get("/lessons/two-loads/").text
    assert "Set OPENAI_API_KEY" in page
    assert KEY not in page


@pytest.mark.parametrize("wrong", [{"pages": 10}, {"seed": "x"}, {"arm_1": "thin"}])
def test_a_bad_setting_starts_nothing(client, provider, wrong):
    assert 'role="alert"' in start(client, **wrong).text
    assert not Run.objects.exists()


def test_a_run_is_its_owners_and_the_instructors(client, provider, other_student, instructor):
    start(client)
    run = Run.objects.first()
    pages = (run.stored.get_absolute_url(), f"/trials/{run.trial_id}/bench/")
    client.force_login(other_student)
    assert [client.get(page).status_code for page in pages] == [404, 404]
    assert client.post(f"/trials/{run.trial_id}/cancel/").status_code == 404
    client.force_login(instructor)
    assert client.get(pages[0]).status_code == 200


def test_without_a_model_the_lab_says_its_size_then_fetches_it(client, tmp_path, monkeypatch):
    monkeypatch.setenv("LEANWALL_MODELS", str(tmp_path))
    assert "1.9 GB" in start(client).text
    assert not Job.objects.exists()
    for _ in range(2):
        assert "<progress" in client.post("/lab/model/pull/", follow=True).text
    with Hub() as hub:
        monkeypatch.setattr(download, "hf_hub_url", lambda repo, name: f"{hub.url}/{name}")
        download_model(Job.objects.get().subject)
    assert "Run both" in client.get(LAB, headers=HTMX).text


def test_an_expired_sign_in_sends_the_whole_page_to_sign_in(client):
    client.logout()
    assert start(client).headers["HX-Redirect"].startswith("/accounts/login/")
