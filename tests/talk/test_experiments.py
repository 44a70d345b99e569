import pytest

from course.lab.models import Run, Trial
from course.talk.models import Demonstration
from course.talk.pooling import pool_of
from tests.support.classes import person
from tests.support.runs import work_off_the_queue


@pytest.fixture
def begin(talk, django_capture_on_commit_callbacks):
    def experiment(way):
        with django_capture_on_commit_callbacks(execute=True):
            return talk.drive("experiment", "pair", way=way)

    return experiment


def pooled():
    return {
        arm.name: (arm.passed, arm.judged) for arm, _ in pool_of(Demonstration.objects.get()).arms
    }


def test_a_pair_runs_on_the_slide_with_a_recording_one_press_away(room, talk, provider):
    talk.drive("run", "pair")
    work_off_the_queue()
    live = talk.seen_by(room.student, "labs/pair")
    assert all(words in live for words in ("Failed.", "Passed.", "Live · openai/scripted"))
    talk.drive("recording", "pair")
    assert "Recorded · SmolLM3" in talk.seen_by(room.student, "labs/pair")


def test_each_student_gets_a_seed_on_every_arm_after_an_estimate(room, talk, provider, begin):
    talk.drive("open", "guess")
    talk.vote(room.student, 1)
    talk.drive("close", "guess")
    talk.drive("view", "pair")
    assert "4 runs will read about" in talk.seen_by(room.instructor, "labs/pair", "screen")
    begin("live")
    late = person("late")
    late.get(f"/join/{talk.row.code}/")
    assert "Your seed is" in talk.seen_by(late, "labs/pair")
    work_off_the_queue()
    assert len(set(Run.objects.values_list("seed", "trial__owner"))) == 3
    assert pooled() == {"crowded": (0, 3), "lean": (3, 3)}
    assert "predicted:</b> Lean" in talk.seen_by(room.instructor, "labs/pair", "screen")
    assert "already" in begin("live").text


def test_stopping_cancels_what_is_left(room, talk, provider, begin):
    begin("live")
    talk.drive("stop", "pair")
    assert set(Run.objects.values_list("outcome", flat=True)) == {"cancelled"}


def test_with_no_model_the_room_plays_half_on_each_wall(room, talk, begin):
    assert "No model is ready" in begin("live").text
    begin("played")
    assert sorted(Run.objects.values_list("arm", flat=True)) == ["crowded", "lean"]
    game = Trial.objects.get(owner=room.student.user)
    room.student.post(f"/trials/{game.id}/play/", {"revision": 0, "words": "I give up"})
    assert pooled() == {"crowded": (0, 1), "lean": (0, 0)}
    assert "Median time" in talk.seen_by(room.instructor, "labs/pair", "screen")


def test_a_dealt_trial_says_it_is_recorded_and_counts_each_seed_once(room, talk, provider, begin):
    assert "finished trial" in begin("dealt:").text
    asked = {"arms": ["crowded", "lean"], "n": 2, "seed": 1, "pages": 3}
    room.instructor.post("/lab/trial/venue/", asked)
    work_off_the_queue()
    person("third").get(f"/join/{talk.row.code}/")
    begin(f"dealt:{Trial.objects.get().id}")
    assert pooled() == {"crowded": (0, 2), "lean": (2, 2)}
    own = talk.seen_by(room.other, "labs/pair")
    assert "Your seed is 2" in own and "Recorded · " in own and "Live" not in own
