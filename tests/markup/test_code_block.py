"""Writing a code exercise: what compiling and `lint` say of each mistake."""

import re
from pathlib import Path

import pytest

from course import config
from course.cli.main import main
from course.markup.folder import compile_lesson
from tests.support.code import EXERCISE

LESSON = f"# Code\n{EXERCISE}"


def line_of(text):
    return LESSON[: LESSON.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "at", "message"),
    [
        ("double([7391]) ==", "double([7391] ==", "double([7391])", "not valid Python"),
        ("== [7391, 7391]", "== [7391] * 2", "[7391, 7391]", "write out a value"),
        ("== [7391, 7391]", "!= [7391]", "def test_a_list", "ends in its only assert"),
        ("test_a_list():", "test_a_list(x):", "def test_a_list", "takes no arguments"),
        ("def test_a_list():\n    ", "\n", "double([7391])", "Put this assert in a function"),
        ("/// hidden\n", "/// hidden\nSome prose.\n", "/// hidden", "in one ```python fence"),
        ("/// hidden", "/// hiden", "/// code", 'needs these inside it: "/// hidden"'),
        ("/// hidden", "/// tests", "/// hidden", "two tests blocks"),
        ("== 29564", "== 5", "def test_a_number", "worked answer fails this hidden test"),
        ("x + x", "x + y", "def test_two", "Line 2 of its code: NameError"),
        ("return None", "return 2 * x", "def double", "starter passes every hidden test"),
    ],
)
def test_lint_names_the_line_and_quotes_no_hidden_test(tmp_path, capsys, old, new, at, message):
    (tmp_path / "a.md").write_text(LESSON.replace(old, new))
    assert main(["lint", str(tmp_path)]) == 1
    lines = capsys.readouterr().out.replace(str(tmp_path), "").splitlines()
    assert any(f"a.md:{line_of(at)}: " in line and message in line for line in lines), lines
    assert not any("7391" in line or "SECRET" in line for line in lines)


def test_the_starter_course_has_code_that_passes_lint():
    assert main(["lint", str(config.PACKAGE / "starter")]) == 0


def test_the_example_in_the_manual_passes_lint(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text()
    example = re.search(r"^/// code .*?(?=^````)", manual, re.S | re.M)[0]
    (tmp_path / "a.md").write_text(f"# Example\n{example}")
    assert main(["lint", str(tmp_path)]) == 0


def test_compiling_a_lesson_runs_no_code(tmp_path, monkeypatch):
    monkeypatch.delattr("course.lib.sandbox._started_pool")
    (tmp_path / "a.md").write_text(LESSON)
    assert compile_lesson(tmp_path / "a.md", tmp_path).is_sound
