"""Sorting lines of a real wall into needed and extraneous."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django import forms
from django.http import QueryDict

from course.agent.models import PERSON, Model
from course.agent.state import Setup
from course.agent.walkthrough import hardest_step, walk_through
from course.exercises.kinds.base import AnswerForm, Kind, hidden_seed
from course.exercises.models import Assignment, Submission
from course.markup.lesson import Exercise, Poll
from course.scenarios import stored_scenario
from course.site.form_fields import TextField
from course.wall.meter import measure
from course.wall.parts import LINES_TO_ASK, Part, parts_of
from course.wall.wire import Json


class MarksForm(forms.Form):
    """A mark for each line of a wall."""

    def __init__(self, parts: Sequence[Part], data: QueryDict) -> None:
        super().__init__(data)
        self.parts = {f"part-{part.number}": part for part in parts}
        self.fields.update({name: TextField() for name in self.parts})

    def marks(self) -> dict[Part, str]:
        self.full_clean()
        return {
            self.parts[name]: mark
            for name, mark in self.cleaned_data.items()
            if mark in LINES_TO_ASK
        }


class SortForm(AnswerForm):
    def answers(self) -> Json:
        assert isinstance(self.data, QueryDict)
        marks = MarksForm(wall_to_sort(self.exercise, self.assignment), self.data).marks()
        return {"marks": {part.text: mark for part, mark in marks.items()}}


class Sort(Kind):
    name = "sort"
    form = SortForm
    marks_itself = True
    moves_into_class = False  # Outsiders share a world, and see its key at once.
    feedback_template = "exercises/kinds/sort/feedback.html"

    def fields(self, exercise: Exercise, assignment: Assignment, answers: Json) -> Json:
        marks = answers.get("marks", {})
        return {"parts": [(p, marks.get(p.text)) for p in wall_to_sort(exercise, assignment)]}

    def world(self, assignment: Assignment) -> str:
        return "first" if assignment.keeps_first_world else f"class {assignment.cohort_id}"

    def key(self, exercise: Exercise, assignment: Assignment) -> Json:
        return {"loads": {p.text: p.load for p in wall_to_sort(exercise, assignment) if p.asked}}

    def share_right(self, prompt: Json, submission: Submission) -> float:
        truth, marks = submission.prompt["key"]["loads"], submission.answers["marks"]
        return float(
            sum(marks.get(text) == load for text, load in truth.items()) / max(len(truth), 1)
        )

    def mistakes(self, submission: Submission) -> Iterator[str]:
        for line, load, mark in missorted(submission):
            yield f"called this {load} line {mark}: “{line[:120]}”"


def missorted(submission: Submission) -> Iterator[tuple[str, str, str]]:
    """Each line that was put in the wrong column, with its true load and its mark."""
    for line, load in submission.prompt["key"].get("loads", {}).items():
        if (mark := submission.answers["marks"].get(line, load)) != load:
            yield line, load, mark


def wall_to_sort(exercise: Exercise | Poll, assignment: Assignment | None = None) -> list[Part]:
    """The lines to sort. Each class has a world of its own, which no other page shows them."""
    world = exercise.world
    assert world is not None
    whose = [] if assignment is None or assignment.keeps_first_world else [assignment.cohort_id]
    seed = hidden_seed(exercise.id, *whose)
    return _parts(
        json.dumps(Setup(world.scenario, world.arm, seed, world.dials, Model(PERSON)).to_json())
    )


@lru_cache(maxsize=256)
def _parts(setup: str) -> list[Part]:
    data = json.loads(setup)
    transcript = walk_through(Setup.from_json(data, stored_scenario(data)))
    return parts_of(measure(transcript, transcript.iterations[hardest_step(transcript) - 1]))
