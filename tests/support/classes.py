"""A class with one of everybody in it, and a lesson with one of every exercise."""

from types import SimpleNamespace

from django.test import Client

from course.classroom.models import Cohort, Member, User
from course.exercises.models import Submission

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
