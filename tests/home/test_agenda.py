"""What the Cockpit opens with, for a visitor, a student and staff."""

from datetime import timedelta

from django.utils import timezone

from course.catalogue.cache import course
from course.catalogue.models import Release
from course.classroom.models import Member
from course.exercises.models import Assignment
from course.reading.models import SectionRead
from tests.support.classes import hand_in, mark, person

PITCH = "Context engineering for agents"
LATER = "# Later\n\n## One\n\nText.\n\n## Two\n\nText.\n"


def agenda_of(who):
    return who.get("/").context["agenda"]


def next_step(who):
    step = agenda_of(who).next_step
    return step and (step.action, step.url)


def read(who, slug, sections=None):
    for section in course().lessons[slug].sections[:sections]:
        SectionRead.objects.create(reader=who.user, lesson_slug=slug, section_id=section.id)


def set_due(room, **days):
    for id, count in days.items():
        due_at = timezone.now() + timedelta(days=count)
        Assignment.objects.create(cohort=room.cohort, exercise_id=id, due_at=due_at)


def test_only_a_visitor_gets_the_pitch(room, client):
    assert PITCH in client.get("/").text
    for who in (room.student, room.assistant, person("alone")):
        assert PITCH not in who.get("/").text


def test_the_next_step_goes_from_reading_to_exercises_to_the_lab(db, course_folder):
    (course_folder / "later.md").write_text(
        f"{LATER}\n/// question | Why\n    id: why\nWhy?\n///\n"
    )
    alone = person("alone")
    assert next_step(alone) == ("Start reading", "/lessons/later/")
    read(alone, "later")
    assert next_step(alone) == ("Start the exercise", "/lessons/later/#why")
    hand_in(alone, "why", button="save", text="Bec")
    assert next_step(alone) == ("Finish your draft", "/lessons/later/#why")
    hand_in(alone, "why", text="Because.")
    assert next_step(alone) is None
    assert "Open the lab" in alone.get("/").text


def test_a_student_resumes_the_lesson_that_they_read_last(room):
    (room.file.parent / "later.md").write_text(LATER)
    read(room.student, "later", sections=1)
    unread = course().lessons["later"].sections[1]
    assert next_step(room.student) == ("Continue reading", f"/lessons/later/#{unread.id}")
    assert f"Next is “{unread.title}”." in room.student.get("/").text
    Release.objects.create(cohort=room.cohort, lesson_slug="later", hidden=True)
    assert next_step(room.student) == ("Start reading", "/lessons/all/")


def test_work_that_is_due_soon_comes_first_and_overdue_work_is_only_listed(room):
    set_due(room, fit=9, explain=1, pick=-1)
    assert next_step(room.student) == ("Start the exercise", "/lessons/all/#explain")
    assert [(d.status.prompt["title"], d.state) for d in agenda_of(room.student).due] == [
        ("Pick", "overdue"),
        ("Explain", "not started"),
        ("Fit", "not started"),
    ]
    hand_in(room.student, text="Clutter.")
    assert next_step(room.student) == ("Start reading", "/lessons/all/")


def test_handed_in_work_shows_its_score_only_once_released(room):
    set_due(room, explain=1)
    mark(room.assistant, hand_in(room.student, text="Clutter."), brief=0)
    assert [deadline.state for deadline in agenda_of(room.student).handed_in] == ["submitted"]
    Assignment.objects.update(released=True)
    assert "4 of 6" in room.student.get("/").text


def test_staff_see_what_is_waiting_in_their_own_classes(room):
    assert "Nothing is waiting for you" in room.assistant.get("/").text
    mark(room.assistant, hand_in(room.student, text="Clutter."))
    hand_in(room.other, text="No idea.")
    Member.objects.filter(user=room.other.user).update(claims_to_be="sam@example.edu")
    page = room.assistant.get("/").text
    assert "<b>1</b> to grade" in page
    assert "<b>1</b> claim to approve" in page
    assert "Class A" not in room.stranger.get("/").text


def test_a_course_with_no_lessons_says_so(student, client, course_folder):
    page = client.get("/").text
    assert "No lesson is open to you yet" in page
    assert "no reading left" not in page
