"""A challenge that is scored by its walls, with no model and no worker."""

import re
from pathlib import Path

import pytest
import yaml
from django.db import connection

from course.agent.models import PERSON, Model
from course.agent.state import Arm, Setup
from course.catalogue.cache import course
from course.exercises.kinds import challenge_walls
from course.lab.models import Run
from course.lab.policy_form import STARTER
from course.lib import sandbox
from course.lib.errors import BadInputError
from course.markup.lesson import Exercise, Lab
from course.scenarios import scenario_named, scenarios
from course.scenarios.tasks.examples import examples
from course.scenarios.venue.brochure import NAMES
from course.wall.policy import Policy
from tests.support.classes import arrange, hand_in, person, status_of
from tests.support.policies import BRIEF, BROKEN, save_policy
from tests.support.runs import work_off_the_queue

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"```(python|yaml)\n(.*?)```", re.DOTALL)
LESSON_FILE = ROOT / "lessons/03-planning/03-building-walls.md"
((_, WORKED),) = FENCE.findall(LESSON_FILE.read_text())
SHIPPED = "nine-pages-in-350"
LESSON = """# Walls

/// challenge | Tight
    id: tight
    points: 4
    scenario: venue
    budget: 600
    seeds: 2
    check: walls
///
"""


def faults_on_the_shipped_challenge(policy):
    """The faults on each hidden world."""
    (exercise,) = (e for e in course().lessons["building-walls"].all(Exercise) if e.id == SHIPPED)
    world = exercise.world
    arm = Arm.of(world.scenario, policy, world.arm.formulation)
    result = challenge_walls.check(
        exercise, Setup(world.scenario, arm, 1, world.dials, Model(PERSON))
    )
    return [" ".join(each["faults"]) for each in result["worlds"]]


def given_policies():
    """Every shipped wall, the builder's starter, and each policy in a lesson or the docs."""
    yield Policy(code=STARTER)
    for name in (*scenarios(), *examples()):
        yield from scenario_named(name).walls.values()
    for lesson in course().lessons.values():
        yield from (policy for lab in lesson.all(Lab) for policy in lab.policies.values())
    for file in (ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("lessons/**/*.md")):
        text = file.read_text()
        for rules in re.findall(r"policies:\n\s+[\w-]+: (\{.*\})", text):
            yield Policy.from_json(yaml.safe_load(rules))
        for language, source in FENCE.findall(text):
            if language == "python" and "def build_wall(" in source and source != WORKED:
                yield Policy(code=source)
            elif language == "yaml":
                try:
                    yield Policy.from_json(yaml.safe_load(source))
                except (BadInputError, yaml.YAMLError):
                    continue  # It is some other kind of file.


def test_no_given_policy_passes_on_any_world_even_with_the_budget_imposed():
    given = {policy.changed(name="given") for policy in given_policies()}
    assert sum(bool(policy.code) for policy in given) >= 2
    for policy in given | {policy.changed(budget=350, reserve=0) for policy in given}:
        assert all(faults_on_the_shipped_challenge(policy)), policy


@pytest.mark.parametrize("secret", ["one site", "another"])
def test_the_worked_answer_passes_whichever_worlds_a_site_draws(settings, secret):
    settings.SECRET_KEY = secret
    assert faults_on_the_shipped_challenge(Policy(code=WORKED)) == [""] * 8


@pytest.mark.parametrize(
    ("returned", "fault"),
    [
        ("[]", "Wall 1 is missing the instruction"),
        ("[b for b in blocks if b['kind'] != 'tool']", "Wall 4 is missing the tool book_venue"),
        ("[b for b in blocks if not b['age']]", "missing part of the result of search_venues"),
        ("[{**b, 'text': b['text'][:40]} for b in blocks]", "Wall 1 is missing the task"),
    ],
)
def test_a_wall_that_is_merely_small_fails(returned, fault):
    policy = Policy(pin=(), code=f"def build_wall(blocks, task): return {returned}")
    assert all(fault in faults for faults in faults_on_the_shipped_challenge(policy))


def test_the_builder_gives_the_same_check_on_a_practice_world(client, student, local_model):
    save_policy(student, code=WORKED)
    query = {"challenge": SHIPPED}
    assert "over the budget" in client.get("/lab/walls/venue/", query).text
    page = client.get("/lab/walls/venue/", query | {"from": "mine"})
    assert (page.context["form"]["pages"].value(), page.context["preview"].check.faults) == (9, ())


@pytest.fixture
def tight(room, course_folder):
    (file := course_folder / "walls.md").write_text(LESSON)
    return file


def submit(who, exercise="tight", **rules):
    save_policy(who.user, **rules)
    return hand_in(who, exercise, policy="mine")


def test_it_is_scored_at_once_and_says_what_was_wrong_but_not_where(room, tight):
    submission = submit(room.student, never=("get_availability",))
    for address in ("/lessons/walls/", submission.get_absolute_url()):
        page = room.student.get(address).text
        assert "passed on 0 of 2" in page
        assert "over the budget" in page
        assert "Wall 4 is missing part of the result of get_availability" in page
        assert not any(name in page for name in NAMES)
    assert status_of(room.student, "tight").score == 0
    submit(room.student, results="brief", never=("get_pricing",))
    assert (status_of(room.student, "tight").score, Run.objects.count()) == (4, 0)


def test_code_cannot_report_a_hidden_world_in_its_error(room, tight):
    code = (
        "def build_wall(blocks, task):\n"
        "    for block in blocks:\n"
        "        if block['tool'] == 'search_venues' and block['brief']:\n"
        "            assert block['brief'] == PRACTICE, block['brief']\n"
        "    return blocks\n"
    )
    preview = room.student.get("/lab/walls/venue/").context["preview"]
    search = next(block for block in preview.instruments.transcript.blocks if block.brief)
    result = submit(room.student, code=f"{code}PRACTICE = {search.brief!r}").result
    assert "failed at line 4 on an unseen world" in result["worlds"][0]["faults"][0]
    assert not any(name in str(result) for name in NAMES)


@pytest.mark.parametrize("exercise", ["tight", "fit"])
def test_code_that_fails_on_the_practice_world_is_refused(room, tight, provider, exercise):
    assert submit(room.student, exercise, code=BROKEN) is None
    lesson = "/lessons/walls/" if exercise == "tight" else "/lessons/all/"
    assert "line 2: KeyError" in room.student.get(lesson).text


def test_a_model_challenge_runs_code_and_never_in_a_transaction(room, provider, monkeypatch):
    depths, call = set(), sandbox.call

    def watched(*arguments):
        depths.add(len(connection.atomic_blocks))
        return call(*arguments)

    monkeypatch.setattr(sandbox, "call", watched)
    submit(room.student, "fit", code=BRIEF)
    assert depths == {len(connection.atomic_blocks)}
    work_off_the_queue()
    assert status_of(room.student, "fit").score == 3


def test_the_best_results_are_one_a_student_comparable_and_nameless(room, tight):
    def places(submission):
        return [(p.tokens, p.is_own) for p in challenge_walls.best_in_class(submission)]

    good = {"results": "brief", "never": ("get_pricing",)}
    best = submit(room.other, code=WORKED)
    submit(room.other, **good)
    own = submit(room.student, **good)
    submit(room.instructor, code=WORKED)
    submit(person("too-lean", room.cohort), keep_last=0)
    submit(person("outsider"), code=WORKED)
    assert places(own) == [(best.result["tokens"], False), (own.result["tokens"], True)]
    page = room.student.get(own.get_absolute_url()).text
    assert f"{best.result['tokens']:,}" in page
    assert not re.search(r"\bsam\b", page)

    tight.write_text(LESSON.replace("seeds: 2", "seeds: 3"))
    edited = submit(room.student, **good, budget=590)
    assert places(edited) == [(edited.result["tokens"], True)]
    arrange(room, "tight", release="yes")
    assert status_of(room.student, "tight").shows_answer
    assert places(submit(room.student, code=WORKED)) == places(edited)
