from django.apps import apps
from django.core import serializers

from course.classroom.models import Cohort, Member
from course.exercises.models import Submission
from tests.support.classes import hand_in, mark


def whole_database():
    return "".join(
        serializers.serialize("json", model.objects.all()) for model in apps.get_models()
    )


def test_a_download_holds_ones_own_work_and_nobody_elses(room):
    for text in ("First try", "Second try"):
        hand_in(room.student, text=text)
    hand_in(room.other, text="Not mine")
    work = room.student.get("/my-work.json").json()
    assert [s["answers"]["text"] for s in work["submissions"]] == ["Second try", "First try"]


def test_erasing_a_student_leaves_no_word_of_theirs(room):
    mark(room.assistant, hand_in(room.student, text="My private words"), comment="About them")
    room.student.post("/lab/import/", {"text": '[{"role": "user", "content": "My private log"}]'})
    hand_in(room.other, text="These stay")
    traces = ("My private words", "My private log", "About them", "Pat Placeholder", "pat@example")
    assert all(trace in whole_database() for trace in traces)
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert [trace for trace in traces if trace in whole_database()] == []
    assert "These stay" in whole_database()


def test_erasing_spares_their_work_in_another_class(room):
    hand_in(room.student, text="For A")
    Member.objects.create(cohort=Cohort.objects.get(slug="b"), user=room.student.user)
    hand_in(room.student, text="For B")
    room.instructor.post(f"/classes/a/people/{room.student.place.id}/erase/")
    assert Submission.objects.get().answers["text"] == "For B"


def test_a_download_is_one_click_from_any_page_and_reads_as_it_was_written(room):
    hand_in(room.student, text="Blåbær & <syltetøy>")
    assert 'href="/my-work/"' in room.student.get("/lab/").text
    assert "Explain</a>, version 1" in room.student.get("/my-work/").text
    for address in ("/my-work.txt", "/my-work.json"):
        assert "Blåbær & <syltetøy>" in room.student.get(address).text
    assert room.student.get("/my-work.json").json()["classes"][0]["email"] == "pat@example.edu"
