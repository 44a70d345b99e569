import json

import pytest

from course.cockpit.models import StoredTranscript
from course.lab.models import Run, own_task_name
from course.scenarios.tasks.examples import examples
from course.talk.models import Demonstration
from course.talk.pool import pool_of
from tests.support.classes import hand_in
from tests.support.runs import work_off_the_queue
from tests.support.talks import LESSON
from tests.support.tasks import run_experiment


@pytest.fixture
def offer(room, talk, provider):
    def hand_in_a_task(**fields):
        trial = run_experiment(room.student, provider, seeds=1, **fields)
        return hand_in(room.student, "sheet", task="Mine", evidence=trial.id)

    return hand_in_a_task


def test_the_room_runs_a_task_only_while_its_author_allows(
    room, talk, offer, django_capture_on_commit_callbacks
):
    sheet = offer(question="Which commit by Pat Placeholder broke it?")
    lab, consent = own_task_name(sheet.id), f"/submissions/{sheet.id}/consent/"
    talk.drive("cover", sheet.id, overlay="task")
    assert "broke it" not in talk.seen_by(room.other, "overlay")
    assert talk.drive("run", lab).status_code == 409

    room.student.post(consent, {"allow": ""})
    assert "Run its task" in talk.seen_by(room.instructor, "work")
    assert "Which commit by [name] broke it?" in talk.seen_by(room.other, "overlay")
    talk.drive("run", lab)
    with django_capture_on_commit_callbacks(execute=True):
        talk.drive("experiment", lab, way="live")
    work_off_the_queue()
    assert f"labs/{lab}/" in talk.seen_by(room.other, "overlay")
    assert "Your seed is" in talk.seen_by(room.other, f"labs/{lab}")
    pool = pool_of(Demonstration.objects.get())
    assert [(arm.name, arm.passed, arm.judged) for arm in pool.arms] == [
        ("crowded", 0, 2),
        ("lean", 2, 2),
    ]
    copies = Run.objects.exclude(trial=sheet.trial)
    assert "Placeholder" not in json.dumps([[run.setup_json, run.stored.data] for run in copies])

    room.student.post(consent)
    assert talk.seen_by(room.other, "overlay") == ""
    assert room.other.get(f"{talk.address}labs/{lab}/").status_code == 409
    assert set(StoredTranscript.objects.values_list("run__trial", flat=True)) == {sheet.trial_id}


def test_a_task_whose_answer_is_a_classmate_is_not_shown(room, talk, offer):
    sheet = offer(options="Pat\nc41", answer="Pat")
    room.student.post(f"/submissions/{sheet.id}/consent/", {"allow": ""})
    talk.drive("cover", sheet.id, overlay="task")
    assert "cannot be shown" in talk.seen_by(room.other, "overlay")


def test_erasing_its_author_deletes_the_rooms_runs(room, talk, offer):
    sheet = offer()
    room.student.post(f"/submissions/{sheet.id}/consent/", {"allow": ""})
    talk.drive("cover", sheet.id, overlay="task")
    talk.drive("run", own_task_name(sheet.id))
    assert Run.objects.count() == 4
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert not StoredTranscript.objects.exists()


def test_an_estimate_that_runs_a_lessons_tool_is_fetched_apart(room, talk, provider):
    room.file.with_name("lease.yaml").write_text(examples()["lease-notice"].to_yaml())
    options = "    id: lease\n    scenario: lease.yaml\n    arms: [lean, lean+tool]"
    room.file.with_name("spoken.md").write_text(f"{LESSON}\n/// lab | Lease\n{options}\n///\n")
    talk.drive("view", "lease")
    panel = talk.seen_by(room.instructor, "labs/lease", "screen")
    assert "will read" not in panel
    assert "labs/lease/estimate/" in panel
    assert "4 runs will read" in talk.seen_by(room.instructor, "labs/lease/estimate")
