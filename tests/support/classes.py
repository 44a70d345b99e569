"""A class with one of everybody in it, and a lesson with one of every exercise."""

from types import SimpleNamespace

from django.test import Client

from course.catalogue.cache import course
from course.classroom.models import Cohort, Member, User
from course.exercises.kinds.sort import wall_to_sort
from course.exercises.models import Submission
from course.exercises.student_status import own_statuses
from course.exercises.work import assignment_of
from course.markup.lesson import Exercise

LESSON = """# Everything

/// question | Explain
    id: explain
    points: 6
    rubric:
      - It names the cause. (4 points)
      - It is brief.
Why did it fail?

/// answer
THE WORKED ANSWER
///
///

/// choice | Pick
    id: pick
    points: 2
Which?

- [ ] The window
- [x] The clutter
///

/// sort | Sort
    id: sort
    points: 12
    scenario: venue
///

/// challenge | Fit
    id: fit
    points: 3
    scenario: venue
    budget: 900
///

/// lab | Try
    id: try
    scenario: venue
///
"""


def person(username, cohort=None, role="student", **listed):
    user = User.objects.create(username=username)
    place = cohort and Member.objects.create(cohort=cohort, user=user, role=role, **listed)
    client = Client()
    client.force_login(user)
    return SimpleNamespace(
        user=user, place=place, get=client.get, head=client.head, post=client.post
    )


def make_class(folder):
    (folder / "all.md").write_text(LESSON)
    cohort = Cohort.objects.create(slug="a", name="Class A", time_zone="Europe/Oslo")
    return SimpleNamespace(
        cohort=cohort,
        file=folder / "all.md",
        student=person(
            "pat", cohort, name="Pat Placeholder", email="pat@example.edu", login="pat03"
        ),
        other=person("sam", cohort),
        assistant=person("assistant", cohort, "assistant"),
        instructor=person("instructor", cohort, "instructor"),
        stranger=person("stranger", Cohort.objects.create(slug="b", name="Class B"), "instructor"),
    )


def hand_in(who, exercise="explain", button="submit", **answers):
    fields = {"author": who.user.id, "writer": "tab", button: "", **answers}
    who.post(f"/exercises/{exercise}/", fields)
    return Submission.objects.filter(owner=who.user, exercise_id=exercise).first()


def mark(grader, submission, cause=2, brief=2, query="", **more):
    marks = {"mark.It names the cause.": cause, "mark.It is brief.": brief}
    fields = {name: level for name, level in marks.items() if level is not None}
    return grader.post(f"/classes/a/grade/{submission.id}/{query}", fields | more)


def arrange(room, exercise="explain", **fields):
    return room.instructor.post(f"/classes/a/exercises/{exercise}/arrange/", fields, follow=True)


def status_of(who, exercise="explain"):
    user = User.objects.get(id=who.user.id)
    return own_statuses(user, user.cohort, exercise)[exercise]


def sort_marks(cohort):
    """The right marks for that class's world."""
    (sort,) = (e for e in course().lessons["all"].all(Exercise) if e.id == "sort")
    parts = wall_to_sort(sort, assignment_of(cohort, "sort"))
    return {f"part-{part.number}": part.load for part in parts if part.asked}
