"""A task file, which has no dials, on every page that takes a scenario."""

import shutil
from importlib.resources import files

import pytest

from course.catalogue.cache import course
from course.exercises.kinds.sort import wall_to_sort
from course.exercises.work import assignment_of
from course.lab.models import Run, SavedPolicy
from course.markup.lesson import Exercise, Lab
from tests.support.classes import hand_in, status_of
from tests.support.policies import as_filled_in, save_policy
from tests.support.provider import call
from tests.support.runs import work_off_the_queue

LESSON = """# Tasks

/// lab | Try
    id: try-task
    scenario: {name}
    arms: [empty, lean]
///

/// sort | Sort
    id: sort-task
    points: 4
    scenario: {name}
///

/// challenge | By a model
    id: by-model
    points: 3
    scenario: {name}
    budget: 5000
///

/// challenge | By its walls
    id: by-walls
    points: 3
    scenario: {name}
    budget: 5000
    check: walls
///
"""
AUTHORS = "the author’s own choice of lines"


@pytest.fixture(params=["broken-build", "own.yaml"])
def task(request, room, course_folder):
    example = files("course.scenarios.tasks") / "example_files" / "broken-build.yaml"
    shutil.copy(example, course_folder / "own.yaml")
    (course_folder / "tasks.md").write_text(LESSON.format(name=request.param))
    (lab,) = course().lessons["tasks"].all(Lab)
    return lab.scenario


@pytest.fixture
def model(provider, task):
    """A model that calls the task's tool if it has one, and then answers rightly."""

    def behave(body):
        first = body["tools"][0]["function"]["name"]
        if first != "answer" and body["messages"][-1]["role"] != "tool":
            return call(first)
        return call("answer", answer=task.definition["answer"])

    provider.behaviour = behave


def outcomes():
    work_off_the_queue()
    return set(Run.objects.values_list("outcome", flat=True))


def test_the_builder_keeps_the_chosen_lines_and_labels_them(room, task):
    builder = f"/lab/walls/{task.name}/"
    for wall in ("crowded", "lean", "empty"):
        page = room.student.get(builder, {"from": wall})
        assert bool(page.context["preview"].instruments.measure.missing) == (wall == "empty")
        room.student.post(builder, as_filled_in(page) | {"do": "save"})
        assert SavedPolicy.objects.get(name=f"my-{wall}").policy.chosen == task.walls[wall].chosen
    assert f"my-lean ({AUTHORS})" in room.student.get(f"/lab/trial/{task.name}/").text

    elsewhere = room.student.get("/lab/walls/venue/", {"from": "my-lean"})
    assert f"{AUTHORS} in another task" in elsewhere.text
    room.student.post("/lab/walls/venue/", as_filled_in(elsewhere) | {"do": "save"})
    assert SavedPolicy.objects.get(name="my-lean").policy.chosen == task.walls["lean"].chosen


def test_it_runs_in_a_trial_a_lab_and_a_fork(room, task, model):
    plan = {"arms": ["crowded", "lean+tool", "empty"], "n": 2, "seed": 1}
    trial = room.student.post(f"/lab/trial/{task.name}/", plan).url
    room.student.post("/labs/try-task/start/", {"arm_1": "empty", "arm_2": "lean", "seed": 1})
    assert outcomes() == {"passed"}
    fork = f"{Run.objects.last().stored.get_absolute_url()}fork/1/"
    assert AUTHORS in room.student.get(fork).text
    forked = room.student.post(fork, {"policy": "empty"}).url
    assert outcomes() == {"passed"}
    assert Run.objects.count() == 9
    assert "Removed: Line" in room.student.get(forked).text
    assert "empty (no material)" in room.student.get("/lessons/tasks/").text
    for address in (trial, f"{trial}results.csv", f"{trial}results.json", "/lab/"):
        assert "empty" in room.student.get(address).text


def test_a_person_plays_it_with_its_tool(room, task):
    turn = room.student.post(f"/lab/play/{task.name}/", {"arm": "empty+tool", "seed": 1}).url
    (form,) = room.student.get(turn).context["forms"]
    room.student.post(turn, {"revision": 0, "tool": form.tool.name})
    answer = {"revision": 1, "tool": "answer", "answer-answer": task.definition["answer"]}
    assert "which is right" in room.student.post(turn, answer, follow=True).text


def test_its_wall_can_be_sorted(room, task):
    (sort,) = (e for e in course().lessons["tasks"].all(Exercise) if e.kind == "sort")
    asked = [p for p in wall_to_sort(sort, assignment_of(room.cohort, sort.id)) if p.asked]
    assert {part.load for part in asked} == {"needed", "extraneous"}
    hand_in(room.student, sort.id, **{f"part-{part.number}": part.load for part in asked})
    assert status_of(room.student, sort.id).score == 4


def test_it_sets_either_challenge_and_neither_takes_the_authors_lines(room, task, model):
    save_policy(room.student.user, "peeks", chosen=task.walls["lean"].chosen)
    save_policy(room.student.user, "all")
    for id in ("by-model", "by-walls"):
        assert hand_in(room.student, id, policy="peeks") is None
        assert "a challenge does not allow" in room.student.get("/lessons/tasks/").text
        hand_in(room.student, id, policy="all")
    assert outcomes() == {"passed"}
    assert status_of(room.student, "by-model").score == 3
    assert status_of(room.student, "by-walls").score == 3
