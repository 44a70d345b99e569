"""A score comes from work that was done without the key, and says the same everywhere."""

import pytest

from course.classroom.models import Cohort, Member
from course.exercises.models import Grade
from course.lab.models import SavedPolicy
from course.wall.policy import Policy
from tests.support.classes import arrange, hand_in, mark, person, sort_marks, status_of
from tests.support.provider import Fault, book_a_venue
from tests.support.runs import work_off_the_queue

LESSON = "/lessons/all/"
PAST, FUTURE = "2020-01-01T12:00", "2990-01-01T12:00"


def test_the_key_handed_back_is_practice_unless_a_grader_counts_it(room):
    hand_in(room.student, "pick", chosen="The window")
    arrange(room, "pick", release="yes")
    again = hand_in(room.student, "pick", chosen="The clutter")
    page = room.student.get(LESSON).text
    assert ("Submitted as practice" in page, "0 of 2 points, for version 1" in page) == (True, True)
    assert status_of(room.student, "pick").state == "practice"
    room.assistant.post(f"/classes/a/grade/{again.id}/", {"counts_practice": ""})
    assert status_of(room.student, "pick").score == 2


def test_a_key_that_was_seen_stays_seen_when_grades_are_held_again(room):
    for who in (room.student, room.other):
        hand_in(who, "pick", chosen="The window")
    arrange(room, "pick", release="yes")
    room.student.get(LESSON)
    arrange(room, "pick", release="no")
    again = [hand_in(who, "pick", chosen="The clutter") for who in (room.student, room.other)]
    assert [version.is_practice for version in again] == [True, False]


def test_a_score_is_not_shown_while_an_extension_holds_the_key(room):
    hand_in(room.student, "pick", chosen="The window")
    arrange(room, "pick", due_at=PAST)
    arrange(room, "pick", student=room.student.place.id, due_at=FUTURE)
    arrange(room, "pick", release="yes")
    assert "0 of 2" not in room.student.get(LESSON).text + room.student.get("/").text


def test_each_class_and_the_outside_sort_a_world_of_their_own(room):
    keys = [sort_marks(cohort) for cohort in (None, *Cohort.objects.all())]
    assert keys[0] != keys[1] != keys[2] != keys[0]


def test_a_sort_done_outside_stays_outside(room):
    early = person("early")
    hand_in(early, "sort", **sort_marks(None))
    assert "12 of 12" in early.get(LESSON).text
    early.post(f"/join/{room.cohort.join_code}/")
    assert status_of(early, "sort").state == "not started"
    assert not hand_in(early, "sort", **sort_marks(room.cohort)).is_practice


def test_a_choices_key_is_held_from_outsiders_while_any_class_holds_it(room):
    early = person("early")
    hand_in(early, "pick", chosen="The window")
    arrange(room, "pick", release="yes")
    page = early.get(LESSON).text
    assert ("not right" in page, "0 of 2" in page, "still working on this" in page) == (
        False,
        False,
        True,
    )

    room.stranger.post("/classes/b/exercises/pick/arrange/", {"release": "yes"})
    assert "That is not right" in early.get(LESSON).text
    hand_in(early, "pick", chosen="The clutter")
    early.post(f"/join/{room.cohort.join_code}/")
    assert status_of(early, "pick").score == 0


def test_a_choice_with_no_points_says_right_or_wrong_and_why(room):
    text = room.file.read_text().replace("    points: 2\n", "")
    room.file.write_text(text.replace("The clutter\n", "The clutter\n\n/// answer\nBECAUSE\n///\n"))
    hand_in(room.student, "pick", chosen="The clutter")
    arrange(room, "pick", release="yes")
    page = room.student.get(LESSON).text
    assert ("That is right" in page, "BECAUSE" in page, "0 of 0" in page) == (True, True, False)


def test_the_later_of_an_extension_and_the_deadline_holds(room):
    arrange(room, student=room.student.place.id, due_at=PAST)
    arrange(room, due_at=FUTURE)
    hand_in(room.student, text="In good time")
    assert not status_of(room.student).is_late
    assert "THE WORKED ANSWER" not in room.student.get(LESSON).text


def test_on_time_points_stay_on_time(room):
    first = hand_in(room.student, text="On time")
    type(first).objects.update(submitted_at="2019-01-01T00:00Z")
    mark(room.assistant, first)
    arrange(room, due_at=PAST)
    late = hand_in(room.student, text="Late")
    assert (status_of(room.student).score, status_of(room.student).is_late) == (6, False)
    assert "resubmitted late" in room.assistant.get("/classes/a/exercises/explain/").text
    mark(room.assistant, late)
    assert status_of(room.student).is_late


def test_a_resubmission_keeps_its_flag_and_shows_one_whole_grade(room):
    mark(room.assistant, hand_in(room.student, text="One"), comment="First comment", flagged="")
    arrange(room, release="yes")
    again = hand_in(room.student, text="Two")
    assert "1 flagged" in room.instructor.get("/classes/a/").text
    mark(room.assistant, again, cause=0, brief=None, comment="Half-made comment")
    for address in (LESSON, "/my-work.json", "/my-work.txt"):
        page = room.student.get(address).text
        assert ("First comment" in page, "Half-made comment" in page) == (True, False)


def test_a_check_that_broke_says_so_and_can_be_run_again(room, provider):
    rules = Policy(name="mine", results="brief").to_json()
    SavedPolicy.objects.create(owner=room.student.user, name="mine", rules=rules)
    provider.behaviour = lambda body: Fault(401)
    check = hand_in(room.student, "fit", policy="mine").trial
    work_off_the_queue()
    page = room.student.get(LESSON).text
    assert ("The check did not finish" in page, "Watch it being checked" in page) == (True, False)
    assert f"/trials/{check.id}/resume/" in page
    provider.behaviour = book_a_venue
    room.student.post(f"/trials/{check.id}/resume/")
    work_off_the_queue()
    assert status_of(room.student, "fit").score == 3


def test_the_last_one_waiting_is_said_only_when_it_is(room):
    first, second = (hand_in(who, text="Mine") for who in (room.student, room.other))
    mark(room.assistant, first, brief=None, query="?criterion=1")
    page = room.assistant.get(
        mark(room.assistant, second, brief=None, query="?criterion=1").url
    ).text
    assert "still has 2 submissions to grade" in page
    for work in (first, second):
        onward = mark(room.assistant, work, based_on=Grade.objects.get(submission=work).id).url
    assert "the last one waiting" in room.assistant.get(onward).text


def test_a_deadline_can_be_set_before_anyone_joins(room):
    assert "Explain" in room.stranger.get("/classes/b/").text
    room.stranger.post("/classes/b/exercises/explain/arrange/", {"due_at": FUTURE})
    assert "Due Fri 1 Jan 2990" in room.stranger.get("/classes/b/exercises/explain/").text


@pytest.mark.parametrize("year", ["9999", "0001"])
def test_an_absurd_year_is_refused(room, year):
    page = arrange(room, due_at=f"{year}-12-31T23:59")
    assert "The year must be" in page.text or "is not a time" in page.text
    assert room.student.get(LESSON).status_code == 200


def test_drafts_runs_and_submissions_stay_in_their_class(room, provider):
    pat, b = room.student, Cohort.objects.get(slug="b")
    hand_in(pat, button="save", text="Written for A")
    trial = pat.post("/lab/trial/venue/", {"arms": ["lean"], "n": 1, "seed": 1, "pages": 1}).url
    assert "Your work now goes to Class B" in pat.post(f"/join/{b.join_code}/", follow=True).text
    page = pat.get(LESSON).text
    assert ("Written for A" in page, "Your work here is for Class B" in page) == (False, True)
    assert trial not in pat.get("/lab/").text
    assert [who.get(trial).status_code for who in (room.assistant, room.stranger)] == [200, 404]

    # This is a tab that was opened for class A.
    assert hand_in(pat, text="Finished for A", cohort="a").cohort == room.cohort
    Member.objects.filter(cohort=b, user=pat.user).delete()
    assert "Finished for A" in pat.get(LESSON).text
