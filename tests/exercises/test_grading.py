import csv
from copy import copy

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from course.classroom.models import Member, new_invitation
from course.exercises.models import Draft, Grade, Submission
from course.home.demo import make_demo
from tests.support.classes import hand_in, mark, person

QUEUE = "/classes/a/exercises/explain/"


@pytest.fixture
def work(room):
    return hand_in(room.student, text="The wall was crowded.\nThat is all.")


def pat(room):
    status = room.assistant.get(QUEUE).context["statuses"][0]
    return status.state, status.score


def test_a_grade_is_held_until_released(room, work):
    mark(room.assistant, work, cause=1, comment="Say which line.", flagged="")
    assert pat(room) == ("graded", 4)
    assert "1 flagged" in room.instructor.get("/classes/a/").text
    for page in ("/lessons/all/", "/my-work.json", work.get_absolute_url()):
        assert "Say which line." not in room.student.get(page).text
    room.instructor.post(f"{QUEUE}arrange/", {"release": "yes"})
    assert "4 of 6 points" in room.student.get("/lessons/all/").text
    assert "Say which line." in room.student.get("/my-work.json").text


def test_a_second_grader_is_told_and_keeps_their_words_and_the_history_has_both(room, work):
    mark(room.assistant, work, cause=0)
    refused = mark(room.instructor, work, comment="My comment")
    assert refused.status_code == 409
    assert "assistant graded this while you had it open" in refused.text
    assert "My comment" in refused.text
    assert pat(room) == ("graded", 2)
    mark(room.instructor, work, based_on=Grade.objects.get().id)
    history = room.assistant.get(f"/classes/a/grade/{work.id}/").context["history"]
    assert [(grade.grader.username, score) for grade, score in history] == [
        ("instructor", 6),
        ("assistant", 2),
    ]


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("(4 points)", "(1 point)", ("graded", 1)),
        ("names the cause.", "names the real cause.", ("graded", 4)),
        (
            "      - It is brief.\n",
            "      - It is brief.\n      - Sources are cited.\n",
            ("submitted", None),
        ),
    ],
)
def test_a_rubric_change_re_scores_or_returns_the_work_to_the_queue(room, work, old, new, after):
    mark(room.assistant, work, cause=2, brief=0)
    room.file.write_text(room.file.read_text().replace(old, new))
    assert pat(room) == after


def test_work_resubmitted_after_grading_returns_with_what_changed(room, work):
    mark(room.assistant, work)
    again = hand_in(room.student, text="The wall was crowded.\nLine 29 was buried.")
    assert pat(room) == ("resubmitted", 6)
    page = room.assistant.get(f"/classes/a/grade/{again.id}/")
    assert page.context["changes"] == [
        ("removed", "text: That is all."),
        ("added", "text: Line 29 was buried."),
    ]
    mark(room.assistant, again)
    assert pat(room) == ("graded", 6)


def test_one_criterion_can_be_graded_across_the_class(room, work):
    second = hand_in(room.other, text="Stairs.")
    assert str(second.id) in mark(room.assistant, work, cause=None, query="?criterion=2").url
    assert mark(room.assistant, second, cause=None, query="?criterion=2").url.startswith(QUEUE)
    mark(
        room.assistant,
        work,
        cause=1,
        brief=None,
        query="?criterion=1",
        based_on=work.grades.get().id,
    )
    assert pat(room) == ("graded", 4)


def test_the_graders_shares_cover_the_class_without_overlap(room):
    shares = [
        {status.member.id for status in who.get(QUEUE, {"mine": 1}).context["statuses"]}
        for who in (room.assistant, room.instructor)
    ]
    assert sorted(map(list, shares)) == [[room.student.place.id], [room.other.place.id]]


def test_names_can_be_hidden_and_comments_kept(room, work):
    room.instructor.post(f"{QUEUE}arrange/", {"hides_names": ""})
    mark(room.assistant, work, comment="A stock phrase", stock="")
    page = room.assistant.get(f"/classes/a/grade/{work.id}/")
    assert "Pat Placeholder" not in page.text
    assert [(comment.text, key) for comment, key in page.context["stock"]] == [
        ("A stock phrase", "3")
    ]


def test_graded_work_outlives_its_lesson(room, work):
    mark(room.assistant, work)
    room.file.unlink()
    assert pat(room) == ("graded", 6)
    assert "Why did it fail?" in room.assistant.get(f"/classes/a/grade/{work.id}/").text


def exported(room, form):
    return list(
        csv.reader(room.instructor.get(f"/classes/a/gradebook/{form}.csv").text.splitlines())
    )


def test_the_gradebook_exports_as_each_platform_imports_it(room, work):
    room.file.write_text(room.file.read_text().replace("| Explain", "| Final Score"))
    Member.objects.filter(id=room.student.place.id).update(student_id="00419", lms_id="503")
    mark(room.assistant, work, brief=1)
    head, points, row = exported(room, "canvas")
    assert head[:6] == [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Fin-al Score [explain]",
    ]
    assert (points[0].strip(), points[5]) == ("Points Possible", "6.0")
    assert row[:7] == ["Pat Placeholder", "503", "00419", "pat03", "", "5.0", ""]
    assert exported(room, "moodle")[1:] == [["pat@example.edu", "00419", "5.0", "", "", ""]]
    assert len(exported(room, "plain")) == 3


def test_markup_stays_text_and_a_formula_stays_text(room):
    tag = "<img src=x onerror=alert(1)>"
    who = person("tagged", room.cohort, name=f"=SUM(A1){tag}", email=tag)
    type(room.cohort).objects.filter(slug="a").update(name=tag)
    submission = hand_in(who, text=tag)
    mark(room.assistant, submission, comment=tag, stock="")
    pages = (
        "",
        "people/",
        "gradebook/",
        "exercises/explain/",
        f"grade/{submission.id}/",
        f"people/{who.place.id}/erase/",
    )
    for page in (*(f"/classes/a/{page}" for page in pages), submission.get_absolute_url(), "/"):
        text = room.instructor.get(page).text
        assert tag not in text
        assert "&lt;img src=x" in text
    assert exported(room, "plain")[1][0].startswith("'=SUM")


def copy_students(cohort, times):
    """Copy every student with all their work, in bulk, which is far quicker than the demo."""
    members = list(cohort.students)
    work = {model: list(model.objects.all()) for model in (Draft, Submission, Grade)}

    def copies(rows, **changes):
        made = {row.pk: copy(row) for row in rows}
        for row in made.values():
            vars(row).update({name: change(row) for name, change in changes.items()})
            row.pk = row._meta.pk.get_default()
        type(rows[0]).objects.bulk_create(made.values())
        return {old: row.pk for old, row in made.items()}

    def copy_everyone(suffix):
        users = copies([m.user for m in members], username=lambda user: user.username + suffix)
        copies(members, user_id=lambda m: users[m.user_id], invitation=lambda m: new_invitation())
        copies(work[Draft], owner_id=lambda draft: users[draft.owner_id])
        versions = copies(work[Submission], owner_id=lambda version: users[version.owner_id])
        copies(work[Grade], submission_id=lambda grade: versions[grade.submission_id])

    for number in range(times):
        copy_everyone(f"-{number}")


def test_pages_make_as_many_queries_for_300_students_as_for_30(db, client):
    def queries():
        counts = []
        for page in ("", "gradebook/", "people/", "exercises/two-loads-worksheet/"):
            with CaptureQueriesContext(connection) as made:
                assert client.get(f"/classes/demo/{page}").status_code == 200
            counts.append(len(made))
        return counts

    cohort, instructor, _ = make_demo(30)
    client.force_login(instructor)
    few, submissions = queries(), Submission.objects.count()
    copy_students(cohort, times=9)
    assert (cohort.students.count(), Submission.objects.count()) == (300, 10 * submissions)
    assert queries() == few
