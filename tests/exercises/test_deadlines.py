from datetime import UTC, datetime, timedelta

import pytest

from course.classroom.local_time import parse_time
from course.exercises.models import Assignment, Draft, Submission
from tests.support.classes import arrange, hand_in

QUEUE = "/classes/a/exercises/explain/"


def status_of_pat(room):
    return room.assistant.get(QUEUE).context["statuses"][0]


@pytest.mark.parametrize(
    ("utc", "late"),
    [("21:59:30", False), ("22:30:00", False), ("22:59:59", False), ("23:00:00", True)],
)
def test_a_deadline_at_the_end_of_a_25_hour_day(room, utc, late):
    arrange(room, due_at="2026-10-25T23:59")
    assert Assignment.objects.get().due_at - parse_time(
        "2026-10-24T23:59", "Europe/Oslo"
    ) == timedelta(hours=25)
    assert "Sun 25 Oct 2026, 23:59 CET (Europe/Oslo)" in room.student.get("/lessons/all/").text
    hand_in(room.student, text="Just in time?")
    Submission.objects.update(submitted_at=f"2026-10-25T{utc}Z")
    assert status_of_pat(room).is_late == late


def test_an_hour_that_happens_twice_is_the_later_and_one_that_is_skipped_is_refused(room):
    assert parse_time("2026-10-25T02:30", "Europe/Oslo") == datetime(
        2026, 10, 25, 1, 30, tzinfo=UTC
    )
    assert "the clocks skip it" in arrange(room, due_at="2027-03-28T02:30").text
    assert Assignment.objects.get().due_at is None


def test_late_work_is_accepted_and_an_extension_is_one_students(room):
    arrange(room, due_at="2020-01-01T12:00")
    for who in (room.student, room.other):
        hand_in(who, text="Sorry")
    assert "Submitted late" in room.student.get("/lessons/all/").text
    arrange(room, student=room.student.place.id, due_at="2999-01-01T12:00")
    assert [s.is_late for s in room.assistant.get(QUEUE).context["statuses"]] == [False, True]
    assert "THE WORKED ANSWER" not in room.student.get("/lessons/all/").text


def test_a_draft_left_at_the_deadline_is_collected_as_on_time_and_a_blank_one_is_flagged(room):
    hand_in(room.student, button="save", text="Nearly done")
    hand_in(room.other, button="save", text=" ")
    room.assistant.post(f"{QUEUE}collect/")
    assert not Submission.objects.exists()

    Draft.objects.update(saved_at="2020-01-01T00:00Z")
    assert status_of_pat(room).state == "stalled"
    arrange(room, due_at="2020-01-02T12:00")
    room.assistant.post(f"{QUEUE}collect/")
    pat, sam = room.assistant.get(QUEUE).context["statuses"]
    assert (pat.submission.answers["text"], pat.is_late, pat.is_blank) == (
        "Nearly done",
        False,
        False,
    )
    assert sam.is_blank


@pytest.mark.parametrize("student", ["", "0", "pat", "9" * 30])
def test_an_extension_for_nobody_does_not_move_the_deadline(room, student):
    assert arrange(room, student=student, due_at="2027-03-12T23:59").status_code == 404
    assert Assignment.objects.get().due_at is None
