from html import unescape
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course.markup.folder import compile_lesson, lesson_files, problems_of
from course.markup.lesson import Box, Module, Passage, html_of
from course.markup.parse import parse_lesson
from course.markup.slides import slides_of
from course.markup.source import Source

SAMPLES = Path(__file__).parents[1] / "inputs" / "lessons"


def parse(text):
    source = Source(SAMPLES / "clean" / "typed.md", SAMPLES / "clean")
    return parse_lesson(text, source, Module()), source.problems


@pytest.mark.parametrize("folder", ["clean", "bom-crlf", "cp1252", "loose-typing"])
def test_a_lesson_reads_the_same_however_it_was_saved(folder):
    compiled = compile_lesson(SAMPLES / folder / "costs.md", SAMPLES / folder)
    lesson = compiled.lesson
    assert compiled.is_sound
    assert (lesson.title, lesson.minutes, len(lesson.sections)) == ("Blåbær & budgets", 20, 2)
    assert lesson.outcomes == ("context-engineering",)
    (conversation,) = lesson.conversations.values()
    assert (conversation.title, len(conversation.transcript.iterations)) == ("A short run", 2)
    assert conversation.turns[3].text == "Booked.\nThe note: it has a ramp."
    assert "is $3 a million tokens and output is $15" in html_of(lesson.all(Passage))


def test_one_pass_finds_every_error_with_its_line():
    problems = problems_of([compile_lesson(SAMPLES / "broken" / "costs.md", SAMPLES / "broken")])
    assert [problem.line for problem in problems] == [17, 18, 34, 38]
    assert 'Did you mean "tool_use"?' in problems[0].message


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# From a heading\n\nText", "From a heading"),
        ("---\ntitle: Load: part #1\n---\n", "Load: part #1"),
        ("---\nTITLE:\t“Curly”\n---\n", "Curly"),
        ("---\ntitle: 1984\n---\n", "1984"),
        ('---\ntitle: "Say \\"no\\""\n---\n', 'Say "no"'),
    ],
)
def test_a_title_is_taken_as_typed(text, title):
    lesson, problems = parse(text)
    assert (lesson.title, problems) == (title, [])


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("/// principal | A\n///", 2, 'Did you mean "principle"?'),
        ("/// box\nText", 2, "never ends"),
        ("/// lab\n    id: a\n    scenario: venu\n///", 2, 'Did you mean "venue"?'),
        ("/// lab\n    id: a\n    scenario: venue\n    arms: [leen]\n///", 2, '"lean"?'),
        ("/// worksheet\nText\n///", 2, 'needs an indented "id:"'),
        ("/// worksheet\n    id: a\n    points: many\n///", 4, "points:"),
        ("```conversation\ntool_result: 3\n```", 3, "no tool_use before it"),
        ("/// box\nOne\nand [two](#nowhere)\n///", 4, "Dead link"),
        ("[out](../broken/costs.md)", 2, "outside the course folder"),
    ],
)
def test_a_mistake_is_named_on_its_line(body, line, message):
    (problem,) = parse(f"# Title\n{body}\n")[1]
    assert problem.line == line
    assert message in problem.message


def test_nothing_in_a_lesson_can_run():
    lesson, _ = parse('# T\n\n<script>a()</script>\n\n<a href="javascript:a()" onclick="a()">b</a>')
    assert "a()" not in html_of(lesson.all(Passage))


def test_maths_is_brackets_only():
    html = html_of(parse(r"# T" "\n" r"From $1 to $2, \(n^2\)")[0].all(Passage))
    assert "From $1 to $2" in html
    assert "<msup>" in html


def test_a_fence_inside_a_box_does_not_close_it():
    lesson, problems = parse("# T\n/// box\n```\n///\n```\nStill inside\n///\n")
    assert "Still inside" in html_of(next(lesson.all(Box)).body)
    assert not problems


def test_an_exercise_id_is_unique_across_the_course(tmp_path):
    for name in ("1-a.md", "2-b.md"):
        (tmp_path / name).write_text("# T\n/// worksheet\n    id: same\n///\n")
    (problem,) = problems_of([compile_lesson(file, tmp_path) for file in lesson_files(tmp_path)])
    assert (Path(problem.file).name, problem.line) == ("2-b.md", 2)


FRAGMENTS = [
    *("---", "title: x", "minutes: [", "price: 3", "# h", "## h", "///", "/// box | t", "/// lab"),
    *("/// worksheet", "/// answer", "    id: x", "    arms: {", "    scenario: venue", "```"),
    *("```conversation", "user: ==a", "tool_use {tokens=", "assistant:", "| a |", "|---|", "- x"),
    *("> q", "[a](", "![](%00)", r"\(", r"\[\frac\]", "<div>", "\t", ""),
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=12), max_size=25))
def test_no_text_crashes_the_parser(lines):
    lesson, problems = parse("\n".join(lines))
    assert slides_of(lesson)
    assert all(problem.line >= 1 for problem in problems)
    for conversation in lesson.conversations.values():
        assert conversation.transcript.tokens_read >= 0


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000", "\u00a0 "])
def test_any_space_after_the_hashes_makes_a_heading(space):
    text = f"#{space}Title\nProse\n##{space}*One* {{#first}}\n```\n#{space}comment\n```"
    lesson, problems = parse(text)
    assert (lesson.title, problems) == ("Title", [])
    assert [(s.id, s.title) for s in lesson.sections] == [("opening", ""), ("first", "One")]
    assert f"#{space}comment" in unescape(html_of(lesson.all(Passage)))
