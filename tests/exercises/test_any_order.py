"""Submitting, grading, releasing, moving deadlines and changing class, in any order."""

import csv
import re

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from course.classroom.models import Cohort, Member, User
from course.exercises.gradebook import FORMS
from course.exercises.models import Assignment, Submission
from course.exercises.student_status import own_statuses
from tests.support.classes import hand_in

CLASSES, EXERCISES = st.sampled_from("ab"), st.sampled_from(["pick", "explain"])
DEADLINES = st.sampled_from([2020, 2021, 2990, 2991])
QUIZ = """# Quiz
/// choice | Pick
    id: pick
    points: 2
- [ ] Wrong
- [x] Right
///

/// question | Explain
    id: explain
    points: 6
Why?
///
"""


class Term(RuleBasedStateMachine):
    def __init__(self, room):
        super().__init__()
        self.pat, self.staff = room.student, {"a": room.instructor, "b": room.stranger}
        self.cohorts = {cohort.slug: cohort for cohort in Cohort.objects.all()}
        self.start, self.slug, self.has_seen_the_key = transaction.savepoint(), "b", False
        self.scores = [None, None]

    def teardown(self):
        try:
            self.check_the_exports(self.download)
        finally:
            transaction.savepoint_rollback(self.start)

    def download(self, form):
        text = self.staff[self.slug].get(f"/classes/{self.slug}/gradebook/{form}.csv").text
        return list(csv.reader(text.splitlines()))

    def check_the_exports(self, table_of):
        """Each step checks the exports' rows, and each run ends by downloading them as CSV."""
        for form, (row, first) in {"plain": (1, 5), "canvas": (2, 5), "moodle": (1, 2)}.items():
            cells = table_of(form)[row][first : first + 2]
            assert [None if cell == "" else float(cell) for cell in cells] == self.scores

    def status(self, slug, exercise):
        user = User.objects.get(id=self.pat.user.id)
        return own_statuses(user, self.cohorts[slug], exercise)[exercise]

    def arrange(self, slug, exercise, **fields):
        self.staff[slug].post(f"/classes/{slug}/exercises/{exercise}/arrange/", fields)

    @rule(option=st.sampled_from(["Wrong", "Right"]))
    def choose(self, option):
        before = self.status(self.slug, "pick").score
        hand_in(self.pat, "pick", chosen=option)
        if self.has_seen_the_key:
            assert (self.status(self.slug, "pick").score or 0) <= (before or 0)

    @rule(text=st.sampled_from(["One", "Two"]))
    def answer(self, text):
        hand_in(self.pat, text=text)

    @rule(slug=CLASSES, level=st.integers(0, 2))
    def grade(self, slug, level):
        if work := Submission.objects.filter(
            cohort=self.cohorts[slug], exercise_id="explain"
        ).first():
            fields = {"mark.Overall": level, "based_on": getattr(work.grades.last(), "id", "")}
            self.staff[slug].post(f"/classes/{slug}/grade/{work.id}/", fields)

    @rule(slug=CLASSES, exercise=EXERCISES, release=st.sampled_from(["yes", "yes", "no"]))
    def release(self, slug, exercise, release):
        self.arrange(slug, exercise, release=release)

    @rule(slug=CLASSES, exercise=EXERCISES, year=DEADLINES)
    def move_the_deadline(self, slug, exercise, year):
        before = self.status(slug, exercise)
        was, was_late = before.assignment.due_at, before.is_late
        self.arrange(slug, exercise, due_at=f"{year}-06-01T12:00")
        if was and was.year <= year and not was_late:
            assert not self.status(slug, exercise).is_late

    @rule(slug=CLASSES, exercise=EXERCISES, year=DEADLINES)
    def extend(self, slug, exercise, year):
        place = Member.objects.get(cohort=self.cohorts[slug], user=self.pat.user)
        self.arrange(slug, exercise, student=place.id, due_at=f"{year}-06-01T12:00")

    @rule(slug=CLASSES)
    def change_class(self, slug):
        self.pat.post("/classes/", {"choose": slug})
        self.slug = slug

    @invariant()
    def the_page_the_gradebook_and_the_exports_agree(self):
        page, at = self.pat.get("/lessons/all/").text, f"/classes/{self.slug}/gradebook/"
        self.has_seen_the_key |= "The right answer is" in page
        shown = {int(of): float(n) for n, of in re.findall(r"([\d.]+) of (\d) points", page)}
        book = self.staff[self.slug].get(at).context["book"]
        cells = next(cells for member, cells, _ in book.rows if member.user_id == self.pat.user.id)
        scores = {int(cell.prompt["points"]): cell.score for cell in cells}
        assert shown.items() <= scores.items()
        if Assignment.objects.filter(
            cohort=self.cohorts[self.slug], exercise_id="explain", released=True
        ):
            assert shown.get(6) == scores[6]
        self.scores = list(scores.values())
        self.check_the_exports(lambda form: list(FORMS[form](book)))


def test_scores_hold_in_any_order(room):
    room.file.write_text(QUIZ)
    listed = {"name": "Pat", "email": "pat@example.edu", "login": "pat03"}
    Member.objects.create(cohort=Cohort.objects.get(slug="b"), user=room.student.user, **listed)
    run_state_machine_as_test(
        lambda: Term(room), settings=settings(max_examples=12, stateful_step_count=16)
    )
