import pytest

from course.exercises.models import Assignment
from course.exercises.student_status import own_statuses
from course.lab.models import Run, SavedPolicy
from course.wall.policy import Policy
from tests.support.classes import hand_in, person
from tests.support.runs import work_off_the_queue


def score(who, exercise):
    return own_statuses(who.user, who.user.cohort, exercise)[exercise].score


def everything_sent_to(who, submission):
    pages = (
        "/",
        "/lessons/all/",
        "/lessons/all/talk/",
        "/my-work.json",
        submission.get_absolute_url(),
    )
    return "".join(who.get(page).text for page in pages)


def test_a_choice_marks_itself_and_a_corrected_key_re_scores(room):
    hand_in(room.student, "pick", chosen="The clutter")
    hand_in(room.other, "pick", chosen="The window")
    assert (score(room.student, "pick"), score(room.other, "pick")) == (2, 0)
    room.file.write_text(room.file.read_text().replace("[x]", "[]").replace("[ ]", "[x]"))
    assert (score(room.student, "pick"), score(room.other, "pick")) == (0, 2)


def test_a_class_learns_no_answer_or_score_before_release(room):
    Assignment.objects.create(cohort=room.cohort, exercise_id="explain", due_at="2999-01-01T00:00Z")
    hand_in(room.student, "pick", chosen="The window")
    hand_in(room.student, "sort", **{f"part-{n}": "needed" for n in range(300)})
    submission = hand_in(room.student, text="Because.")
    sent = everything_sent_to(room.student, submission)
    for secret in (
        "THE WORKED ANSWER",
        "A worked answer",
        "[x]",
        '"right"',
        '"loads"',
        "of 2 points",
        "asked needed",
    ):
        assert secret not in sent

    room.instructor.post("/classes/a/exercises/explain/arrange/", {"release": "yes"})
    assert "THE WORKED ANSWER" in everything_sent_to(room.student, submission)
    assert "THE WORKED ANSWER" not in room.other.get("/lessons/all/").text


def test_a_sort_earns_a_share_and_staff_see_what_is_most_often_wrong(room):
    for who in (room.student, room.other):
        hand_in(who, "sort", **{f"part-{n}": "needed" for n in range(300)})
    assert score(room.student, "sort") == 5
    missorted = room.assistant.get("/classes/a/").context["missorted"]
    assert {(load, count) for _, load, count in missorted} == {("extraneous", 2)}


def test_a_challenge_runs_the_policy_as_submitted_on_unseen_seeds_under_the_budget(room, provider):
    generous = Policy(name="mine", results="brief", budget=5000)
    SavedPolicy.objects.create(owner=room.student.user, name="mine", rules=generous.to_json())
    for _ in range(2):
        hand_in(room.student, "fit", policy="mine")
    SavedPolicy.objects.all().delete()
    assert score(room.student, "fit") is None
    work_off_the_queue()
    assert [(run.seed > 999_999, run.setup.arm.policy.budget) for run in Run.objects.all()] == [
        (True, 900)
    ] * 3
    assert score(room.student, "fit") == 3


@pytest.mark.parametrize(("whose", "attached"), [("student", True), ("other", False)])
def test_only_ones_own_trial_is_evidence_and_staff_can_open_it(room, provider, whose, attached):
    plan = {"arms": ["lean"], "n": 1, "seed": 1, "pages": 1}
    address = getattr(room, whose).post("/lab/trial/venue/", plan).url
    submission = hand_in(room.student, text="See the run.", evidence=address.split("/")[2])
    assert (address in room.assistant.get(f"/classes/a/grade/{submission.id}/").text) == attached
    assert room.assistant.get(address).status_code == 200


def test_someone_alone_marks_their_own_and_that_never_becomes_a_class_grade(room):
    alone = person("alone")
    address = hand_in(alone, text="Because.").get_absolute_url()
    page = alone.post(
        address, {"mark.It names the cause.": 1, "mark.It is brief.": 2}, follow=True
    ).text
    assert "4 of 6 points, by your own marks" in page
    assert "THE WORKED ANSWER" in page
    alone.post(f"/join/{room.cohort.join_code}/")
    assert (
        own_statuses(type(alone.user).objects.get(username="alone"), room.cohort)["explain"].score
        is None
    )


def test_too_much_text_is_refused_and_the_draft_is_kept(room):
    hand_in(room.student, button="save", text="Kept")
    fields = {"author": room.student.user.id, "writer": "tab", "text": "x" * 2_600_000}
    assert room.student.post("/exercises/explain/draft/", fields).status_code == 413
    assert "Kept" in room.student.get("/lessons/all/").text
