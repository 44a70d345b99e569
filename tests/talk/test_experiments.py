import re

import pytest

from course.lab.models import Run, Trial
from course.live.models import Topic
from course.talk.models import Demonstration, Seat
from course.talk.pool import pool_of
from tests.support.classes import person
from tests.support.provider import Fault
from tests.support.runs import work_off_the_queue


@pytest.fixture
def begin(talk, django_capture_on_commit_callbacks):
    def experiment(way):
        with django_capture_on_commit_callbacks(execute=True):
            return talk.drive("experiment", "pair", way=way)

    return experiment


def pooled():
    return {arm.name: (arm.passed, arm.judged) for arm in pool_of(Demonstration.objects.get()).arms}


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
    talk.drive("view", "pair")
    assert "4 runs will read about" in talk.seen_by(room.instructor, "labs/pair", "screen")
    begin("live")
    late = person("late")
    late.get(f"/join/{talk.row.code}/")
    assert "Your seed is" in talk.seen_by(late, "labs/pair")
    work_off_the_queue()
    assert len(set(Run.objects.values_list("seed", "trial__owner"))) == 3
    assert pooled() == {"crowded": (0, 3), "lean": (3, 3)}
    assert "predicted: Lean (100%)" in talk.text_for(room.instructor, "labs/pair", "screen")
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


def test_any_trial_can_be_dealt_and_a_latecomer_is_counted_on_joining(room, talk, provider, begin):
    for seed in (1, 11):
        asked = {"arms": ["crowded", "lean"], "n": 3, "seed": seed, "pages": 3}
        room.instructor.post("/lab/trial/venue/", asked)
        work_off_the_queue()
    talk.drive("view", "pair")
    ways = re.findall(r'value="(dealt:.*?)"', talk.seen_by(room.instructor, "labs/pair", "console"))
    assert len(ways) == 2
    begin(ways[-1])
    announced = Topic.objects.get(name=talk.row.room_topic).version
    person("late").get(f"/join/{talk.row.code}/")
    assert Topic.objects.get(name=talk.row.room_topic).version > announced
    assert sorted(Seat.objects.values_list("seed", flat=True)) == [1, 2, 3]
    assert "3 students · 6 of 6" in talk.text_for(room.instructor, "labs/pair", "screen")


def test_a_vote_taken_after_the_result_is_no_prediction(room, talk, begin):
    talk.drive("open", "guess")
    talk.vote(room.student, 0)
    begin("played")
    assert "not open" in talk.vote(room.student, 1).text
    talk.drive("open", "guess")
    talk.vote(room.student, 1)
    assert "predicted: Crowded (100%)" in talk.text_for(room.instructor, "labs/pair", "screen")


def test_the_review_keeps_every_experiment_after_the_runs_are_gone(room, talk, provider, begin):
    talk.drive("hands", "guess", **{"hands.1": 9})
    begin("live")
    work_off_the_queue()
    talk.drive("reset", "pair")
    begin("played")
    during = talk.text_for(room.student, "review")
    talk.drive("end")
    Trial.objects.all().delete()
    for page in (during, talk.text_for(room.student, "review")):
        assert "crowded 0 of 2" in page and "lean 2 of 2" in page
        assert "Played by the room · 2 students" in page
        assert page.count("The room predicted: Lean") == 2


@pytest.mark.parametrize("way", ["pair", "room"])
def test_the_presenter_is_told_why_live_runs_stopped(room, talk, provider, begin, way):
    provider.behaviour = lambda body: Fault(401, "Incorrect API key")
    talk.drive("run", "pair") if way == "pair" else begin("live")
    work_off_the_queue()
    (reason,) = set(Run.objects.values_list("reason", flat=True))
    assert "OPENAI_API_KEY" in reason
    for device in ("console", "screen"):
        assert f"runs stopped: {reason}" in talk.text_for(room.instructor, "labs/pair", device)
    assert "No verdict" in talk.text_for(room.student, "labs/pair")
