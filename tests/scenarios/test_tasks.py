import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from course.agent import loop
from course.agent.models import Model
from course.agent.state import Arm, Setup, State
from course.lib.errors import BadInputError
from course.markup.folder import compile_lesson
from course.markup.lesson import Lab
from course.scenarios import scenario_named, stored_scenario
from course.scenarios.tasks import fairness, file, tool
from course.scenarios.tasks.answers import are_equal
from course.scenarios.tasks.examples import examples
from course.scenarios.tasks.scenario import scenario_of
from course.scenarios.tasks.task import Task
from course.wall.meter import measure
from leanwall import Policy
from tests.support.runs import act

PATH = Path(__file__).parents[1] / "inputs/tasks/build.yaml"
TEXT, BUILD = PATH.read_text(), file.load(PATH)


def begin(arm="crowded", seed=1, task=BUILD, model="openai/scripted"):
    scenario = scenario_of(task)
    chosen = Arm.of(scenario, arm) if isinstance(arm, Policy) else Arm.parse(scenario, arm)
    return loop.start(Setup(scenario, chosen, seed, {}, Model(model)))


def lines_on(state):
    return [
        p.text for p in loop.next_iteration(state).wall.placements if p.block.kind == "fragment"
    ]


def last_measure(state):
    return measure(state.transcript, state.transcript.iterations[-1])


def test_crowded_holds_everything_lean_the_needed_and_empty_nothing():
    assert sorted(lines_on(begin("crowded"))) == BUILD.material
    assert sorted(lines_on(begin("lean"))) == list(BUILD.needed)
    assert lines_on(begin("empty")) == []
    assert "author’s own choice" in scenario_of(BUILD).title_of("lean")
    assert scenario_of(BUILD).chance("default") == 1 / 3


def test_a_seed_shuffles_the_material_and_the_options_alike_in_every_arm():
    assert len({tuple(lines_on(begin(seed=seed))) for seed in range(8)}) > 4
    assert len({begin(seed=seed).requests[0].text for seed in range(8)}) > 2
    assert begin("lean+tool", 5).world == begin("crowded", 5).world


def test_no_block_says_whether_it_is_needed():
    swapped = replace(BUILD, needed=BUILD.extraneous, extraneous=BUILD.needed, answer="c40")
    assert begin(task=swapped).blocks == begin().blocks


def test_the_verdict_reads_the_answer_and_the_meter_reads_the_needed_lines():
    passed = act(begin(), "answer", answer=" C42. ")
    assert passed.verdict.outcome == "passed"
    extraneous = [b.placement.text for b in last_measure(passed).blocks if not b.needed]
    assert sorted(extraneous) == sorted(BUILD.extraneous)
    failed = act(begin("empty"), "answer", answer="c40")
    assert (failed.verdict.kind, len(last_measure(failed).missing)) == ("wrong choice", 2)
    assert act(begin(), "answer", answer="c42, or else c41").verdict is None


def test_the_tool_is_handed_all_the_material_even_on_an_empty_wall():
    state = act(begin("empty+tool"), "first_failure")
    assert state.blocks[-1].text == "c42"
    assert act(state, "answer", answer="c42").verdict.outcome == "passed"


def test_a_stored_run_brings_its_task_along():
    state = act(begin("lean"), "answer", answer="c42")
    data = json.loads(json.dumps(state.to_json()))
    assert State.from_json(data, stored_scenario(data["setup"])).to_json() == state.to_json()


@pytest.mark.parametrize(
    ("given", "right", "is_equal"),
    [
        ("1,200.0", "1200", True),
        ("$3.50", "3.5", True),
        ("“the  North”.", "The north", True),
        ("1,5", "15", False),
        ("-4", "4", False),
        ("12", "120", False),
        ("C", "C++", False),
    ],
)
def test_answers_are_compared_as_text_or_as_numbers(given, right, is_equal):
    assert are_equal(given, right) == is_equal


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("format: 1", "format: 1.0").encode("utf-16"),
        TEXT.replace("needed:", "Needed:").replace("answer: ", "answer:\xa0").encode(),
        json.dumps(BUILD.to_json(), indent="\t").encode(),
        BUILD.to_yaml().encode(),
        re.sub("needed: .*", "needed:\n- c41: tests pass\n- c42: 3 tests fail", TEXT).encode(),
        re.sub("ous: .*", "ous: |\n  Coverage is 81%.\n\n  The cache was warm.", TEXT).encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_task(tmp_path, data):
    (saved := tmp_path / "saved.yaml").write_bytes(data)
    assert file.load(saved) == BUILD


def test_values_stay_as_they_were_typed():
    task = file.parse("task: Q\nneeded: [010, 12:30]\noptions: [yes, no, 1.10]\nanswer: no").task
    assert (task.needed, task.options) == (("010", "12:30"), ("yes", "no", "1.10"))
    assert (task.answer, task.errors) == ("no", [])
    assert file.parse(json.dumps({"task": "😀", "tool": None})).task == Task(task="😀")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("answer: c42", "answer: c99", 7, "not one of the options"),
        ("answer:", "anser:", 7, 'Did you mean "answer"'),
        ("format: 1", "format: 2", 1, "Upgrade"),
        ("format: 1", "format: one", 1, "format: 1"),
        ("format: 1", "```yaml\nformat: 1", 1, "Remove the ```"),
        ("Which commit", "Why: which commit", 3, "in quotes"),
        ("the build?", "build #42?", 3, "starts a comment"),
        ("The cache was warm.", "c41: tests pass", 5, "also marked as needed"),
        ("(material)", "(material, more)", 9, "one argument"),
        ("return min(", "return min((", 11, "SyntaxError"),
        ('"fail"', '"absent"', 11, "ValueError"),
    ],
)
def test_a_mistake_names_its_line(old, new, line, cause):
    finding = file.parse(TEXT.replace(old, new)).findings()[0]
    assert (finding.line, finding.severity) == (line, "error") and cause in finding.message


@pytest.mark.parametrize(
    ("change", "warned"),
    [
        ({"task": "Was it c42 that broke it?"}, {"task"}),
        ({"task": "Was it c41 or c42?"}, set()),
        ({"needed": ("c42: 3 tests fail",)}, {"needed"}),
        ({"extraneous": ("Noise.",)}, {"extraneous"}),
    ],
)
def test_an_unfair_task_is_warned_of(change, warned):
    task = replace(BUILD, **{"extraneous": ("Much noise. " * 50,)} | change)
    assert {problem.field for problem in fairness.warnings_for(task)} == warned


@pytest.mark.parametrize("name", examples())
def test_each_example_is_fair_and_its_tool_runs(name):
    task = examples()[name]
    assert list(fairness.warnings_for(task)) == []
    assert tool.result_of(task.tool, task.material)
    assert scenario_named(name).name == name


def test_a_name_is_never_taken_for_a_file():
    with pytest.raises(BadInputError, match="Unknown scenario"):
        scenario_named(str(PATH))


def test_a_lesson_names_a_task_file_beside_it_and_its_mistakes_have_lines(tmp_path):
    (tmp_path / "build.yaml").write_text(TEXT)
    (lesson := tmp_path / "a.md").write_text(
        "# A\n\n/// lab | Run\n    id: run\n    scenario: build.yaml\n///\n"
    )
    (lab,) = compile_lesson(lesson, tmp_path).lesson.all(Lab)
    assert lab.scenario.definition == BUILD.to_json()
    (sort := tmp_path / "b.md").write_text(
        lesson.read_text().replace("lab | Run", "sort | Run\n    arm: lean+tool")
    )
    assert "cannot use a task's tool" in str(compile_lesson(sort, tmp_path).source.problems[-1])
    (tmp_path / "build.yaml").write_text(TEXT.replace("answer: c42", "answer: c9"))
    problems = compile_lesson(lesson, tmp_path).source.problems
    assert [(Path(p.file).name, p.line) for p in problems] == [("build.yaml", 7), ("a.md", 3)]
