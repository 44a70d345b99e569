import re
from smtplib import SMTPRecipientsRefused

import pytest
from django.test import Client

from course.classroom import mail
from course.classroom.models import Member
from tests.support.classes import hand_in, person
from tests.support.runs import work_off_the_queue

ROSTER = "/classes/a/roster/"


@pytest.mark.parametrize(
    ("who", "invited_as", "ends_as"),
    [
        ("instructor", "assistant", "instructor"),
        ("instructor", "student", "instructor"),
        ("assistant", "student", "assistant"),
        ("assistant", "instructor", "instructor"),
    ],
)
def test_a_link_never_lowers_a_role(room, who, invited_as, ends_as):
    place, opener = Member.objects.create(cohort=room.cohort, role=invited_as), getattr(room, who)
    page = opener.post(place.invitation_path, follow=True).text
    assert Member.objects.get(user=opener.user).role == ends_as
    assert f"You are an {ends_as} here" in page
    assert Client().get(place.invitation_path).status_code == (
        404 if ends_as == invited_as else 200
    )


def test_one_refused_address_stops_no_other_and_a_retry_repeats_none(room, settings, monkeypatch):
    settings.MAIL_URL, settings.PUBLIC_URL = "smtp://unused", "http://site.example"
    for name in "abc":
        Member.objects.create(cohort=room.cohort, name=name, email=f"{name}@example.edu")
    sent, refused = [], {"b@example.edu"}

    def send(subject, body, sender, addresses):
        if refused & set(addresses):
            raise SMTPRecipientsRefused({})
        sent.extend(addresses)

    monkeypatch.setattr(mail, "send_mail", send)
    for _ in range(2):
        room.assistant.post("/classes/a/invitations/")
    work_off_the_queue()
    page = room.assistant.get("/classes/a/people/").text
    assert (page.count("Mail sent"), page.count("refused this address")) == (2, 1)
    refused.clear()
    room.assistant.post("/classes/a/invitations/")
    work_off_the_queue()
    assert sent == ["a@example.edu", "c@example.edu", "b@example.edu"]


def test_each_preview_imports_what_it_showed_once(room):
    first, _ = (
        room.instructor.post(ROSTER, {"text": f"{name} <{name}@example.edu>"}).text
        for name in ("Ada", "Bo")
    )
    confirm = {"confirm": "", "preview": re.search(r'"preview" value="([\w-]+)', first)[1]}
    room.instructor.post(ROSTER, confirm)
    assert "already imported" in room.instructor.post(ROSTER, confirm).text
    assert [m.name for m in room.cohort.students.filter(user=None)] == ["Ada"]


def test_a_student_who_is_two_people_is_warned_of_and_can_be_merged(room):
    place = Member.objects.create(cohort=room.cohort, name="Sam Sample", login="sam04")
    hand_in(room.other, "pick", chosen="The clutter")
    page = room.instructor.get("/classes/a/gradebook/").text
    assert re.search(
        r"leave out 1 who is not on the roster\s+\(sam\).*blank row\s+\(Sam Sample\)", page, re.S
    )
    room.assistant.post(
        "/classes/a/people/merge/", {"joined": room.other.place.id, "place": place.id}
    )
    assert "Before you export" not in room.instructor.get("/classes/a/gradebook/").text
    assert "Sam Sample,,,sam04,,,2.0" in room.instructor.get("/classes/a/gradebook/canvas.csv").text


def test_a_held_back_lesson_says_when_it_opens(room):
    room.instructor.post("/classes/a/lessons/", {"opens.all": "2999-01-01T09:00"})
    assert "It opens for Class A on" in room.student.get("/lessons/all/").text
    assert "closed to people outside a class" in person("alone").get("/lessons/all/").text
    assert "There is nothing here" in room.student.get("/lessons/none/").text
