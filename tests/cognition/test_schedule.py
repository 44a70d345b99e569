from datetime import timedelta

import pytest
from django.utils import timezone

from course.cognition import routines
from course.cognition.models import Cycle, Thought
from course.cognition.tasks import execute_task
from course.exercises.models import Assignment
from course.jobs.models import Job, Routine
from course.jobs.routines import run_due
from tests.support.classes import hand_in, person
from tests.support.talks import give_talk


def asked():
    return sorted(Cycle.objects.exclude(cohort__slug="b").values_list("task", "trigger", "status"))


def test_after_a_week_of_downtime_each_task_fires_once(room):
    run_due()
    assert asked() == []
    Routine.objects.update(last_at=timezone.now() - timedelta(days=7))
    run_due()
    tasks = ("cognition_cycle", "engine_audit", "self_observation")
    assert asked() == [(task, "scheduled", "under_way") for task in tasks]

    Cycle.objects.update(status="done")
    run_due()
    assert len(asked()) == 3


def test_think_now_waits_while_a_talk_is_live(mind, room):
    talk = give_talk(room)
    for _ in range(2):
        room.assistant.post("/classes/a/thoughts/think/")
    assert asked() == [("cognition_cycle", "manual", "waiting")]
    assert "until no talk is live" in room.assistant.get("/classes/a/thoughts/").text

    talk.drive("end")
    run_due()
    execute_task(Job.objects.get(name="think").subject)
    thought = Thought.objects.get()
    room.assistant.post(thought.get_absolute_url(), {"mark": "useful"})
    assert Thought.objects.get().mark == "useful"
    assert thought.reading in room.assistant.get("/classes/a/thoughts/?type=PATTERN").text
    assert thought.reading not in room.assistant.get("/classes/a/thoughts/?type=CURIOSITY").text


def a_deadline_passes(room):
    due_at = timezone.now() - timedelta(minutes=2)
    Assignment.objects.create(cohort=room.cohort, exercise_id="explain", due_at=due_at)


def submissions_surge(room):
    for number in range(10):
        hand_in(person(f"s{number}", room.cohort), text="Mine")


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (a_deadline_passes, "a deadline passed"),
        (lambda room: give_talk(room).drive("end"), "a talk ended"),
        (submissions_surge, "submissions surged"),
    ],
)
def test_news_sets_off_one_cycle(room, event, cause):
    routines.react()
    assert asked() == []
    event(room)
    for _ in range(2):
        routines.react()
        Cycle.objects.update(status="done")
    assert list(Cycle.objects.values_list("trigger", "cause")) == [("reactive", cause)]
