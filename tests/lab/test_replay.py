"""The embedded model's replies are kept and shared, and its speed is measured."""

from course.agent import gateway, loop
from course.agent.embedded.weights import KNOWN
from course.agent.estimate import estimate
from course.jobs.models import Job
from course.lab.models import KeptReply, Run, Trial
from course.lab.run_job import replay_run
from tests.support.local_model import write_weights
from tests.support.provider import Provider
from tests.support.runs import begin, finish, work_off_the_queue

PAIR = {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 1}


def run_the_pair(client):
    client.post("/labs/venue-pair/start/", PAIR)
    work_off_the_queue()
    return Trial.objects.latest("created_at")


def test_a_second_student_is_served_without_the_model_or_its_queue(
    client, student, other_student, local_model
):
    first = run_the_pair(client)
    asked = len(local_model.received)
    assert asked == 7  # The two arms' first walls are the same.
    client.force_login(other_student)
    client.post("/labs/venue-pair/start/", PAIR)
    assert set(Job.objects.values_list("lane", flat=True)) == {"remote"}
    for job in Job.objects.all():
        replay_run(job.subject)

    second = Trial.objects.exclude(id=first.id).get()
    assert [run.outcome for run in second.runs.all()] == ["passed", "passed"]
    assert len(local_model.received) == asked
    assert "Replayed · SmolLM3-3B Q8_0" in client.get(second.get_absolute_url()).text
    assert "1 of 4 replies replayed" in first.runs.last().state.transcript.source


def test_running_afresh_asks_the_model_for_everything(client, student, local_model):
    trial = run_the_pair(client)
    local_model.received.clear()
    page = client.post(f"/trials/{trial.id}/afresh/")
    work_off_the_queue()
    assert len(local_model.received) == 8
    assert "eplayed" not in client.get(page.url).text


def test_other_weights_do_not_share_replies(client, student, local_model):
    run_the_pair(client)
    write_weights(KNOWN["smollm3-3b"].path, "Q4_0", fill=1)
    crowded = run_the_pair(client).runs.first()
    assert (crowded.replayed, crowded.model) == (False, "SmolLM3-3B Q4_0")


def test_a_hosted_models_replies_are_not_kept(client, student, provider):
    run_the_pair(client)
    assert (Run.objects.filter(outcome="").count(), KeptReply.objects.count()) == (0, 0)


def test_kept_replies_are_downloaded_limited_and_erased(room, local_model, monkeypatch):
    monkeypatch.setattr("course.lab.replay.MOST_KEPT_EACH", 3)
    room.student.post("/lab/trial/venue/", {"arms": ["lean"], "n": 1, "seed": 1, "pages": 1})
    work_off_the_queue()
    assert len(room.student.get("/my-work.json").json()["kept_replies"]) == 3
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert not KeptReply.objects.exists()


def test_time_is_unknown_until_this_machine_has_been_measured(local_model):
    setups = [begin(model="embedded").setup] * 60
    assert "time is unknown" in str(estimate(setups))
    walls = [it.wall.tokens for it in finish(begin(model="embedded")).transcript.iterations]
    # Each run reads about its last wall afresh, and is taken to write 240 tokens.
    assert walls[-1] / 100 + 24 <= estimate(setups).minutes <= sum(walls) / 100 + 24


def test_the_embedded_models_calls_do_not_go_through_a_proxy(local_model, monkeypatch):
    with Provider() as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        state = begin(model="embedded")
        gateway.complete(state.setup.model, loop.prepare(state))
    assert (len(local_model.received), proxy.received) == (1, [])


def test_after_an_upgrade_staff_are_offered_the_new_model_and_a_run_keeps_the_old(
    client, instructor, local_model
):
    KNOWN["smollm3-3b"].path.rename(KNOWN["smollm2-1.7b"].path)
    client.force_login(instructor)
    assert "Live runs use SmolLM2-1.7B-Instruct until you fetch" in client.get("/lab/").text
    client.post("/labs/venue-pair/start/", PAIR)
    write_weights(KNOWN["smollm3-3b"].path, fill=1)
    work_off_the_queue()
    ends = set(Run.objects.values_list("outcome", "model"))
    assert ends == {("passed", "SmolLM2-1.7B-Instruct Q8_0")}
