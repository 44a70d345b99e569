from pathlib import Path

import pytest

from course.markup.lesson import Module, html_of
from course.markup.parse import parse_lesson
from course.markup.sanitise import text_of
from course.markup.slides import slides_of
from course.markup.source import Source

BREAK, KEEP = "<!-- slide: break -->", "<!-- slide: keep -->"
FILLER = "This sentence only fills the paragraph. "


def parsed(body):
    source = Source(Path("a.md"), Path())
    return parse_lesson(f"# Title\n\n## Section\n\n{body}", source, Module()), source.problems


def slides(body):
    lesson, problems = parsed(body)
    assert problems == []
    return slides_of(lesson)[1:]


def words(passages):
    return text_of(html_of(passages))


def conversation(*lines):
    return "\n".join(["```conversation", *lines, "```"])


def highlighted(slide):
    ((_, lines),) = slide.content
    return [[n for n, (_, steps) in enumerate(lines, 1) if step in steps] for step in slide.steps]


def test_prose_becomes_the_script_of_the_slide_beside_it():
    (slide,) = slides("Before.\n\n- a list\n\nAfter.")
    assert html_of(slide.body).split() == ["<ul><li>a", "list</li>", "</ul>"]
    assert html_of(slide.script).split() == ["<p>Before.</p>", "<p>After.</p>"]


def test_a_section_of_nothing_but_prose_shows_its_prose():
    (slide,) = slides("Only words.")
    assert "Only words." in html_of(slide.body)


def test_a_conversation_takes_a_step_for_each_turn():
    (slide,) = slides("```conversation\nuser: a\nassistant: b\nnote: c\n```")
    assert (slide.first_step, slide.last_step) == (2, 4)


def test_a_long_list_is_split_and_keeps_its_numbers():
    first, second, *_ = slides("\n".join(f"1. item {n}" for n in range(1, 31)))
    following = len(first.body[0].parts) + 1
    assert html_of(second.body).startswith(f'<ol start="{following}"><li>item {following}<')


def test_a_long_table_repeats_its_head():
    pages = slides("| Head |\n|---|\n" + "| cell |\n" * 30)
    assert len(pages) > 1
    assert all("<th>Head</th>" in html_of(page.body) for page in pages)


def test_a_long_turn_is_split_and_loses_no_word():
    words = [f"word{n}" for n in range(600)]
    pages = slides(f"```conversation\nuser: {' '.join(words)}\n```")
    assert len(pages) > 1
    assert [w for page in pages for n in page.turns for w in n.turn.text.split()] == words


def test_only_a_conversation_with_room_to_spare_is_set_larger():
    def roomy(turns):
        body = "user: Hello\n" * turns
        return [slide.is_roomy for slide in slides(f"```conversation\n{body}```")]

    assert (roomy(3), roomy(13), roomy(16)) == ([True], [False], [False, False])


@pytest.mark.parametrize(
    ("before", "lead_in"),
    [
        ("Short. And whole.", "Short. And whole."),
        (FILLER * 9 + "See **this. Or** that, e.g. Oslo.", "See this. Or that, e.g. Oslo."),
        ("### Head\n\nWords.", "Head Words."),
        (f"Unrelated.\n\n{BREAK}", ""),
    ],
)
def test_a_formula_has_its_lead_in(before, lead_in):
    (slide,) = slides(f"{before}\n\n\\[ x^2 \\]")
    assert words(slide.lead_in) == lead_in


def test_a_lead_in_inside_a_box_moves_with_its_list():
    first, second = slides(f"/// box\n{FILLER * 16}\n\nThree things:\n\n- a\n- b\n- c\n///")
    assert (first.part, words(second.body)) == ("1 of 2", "Three things: a b c")


@pytest.mark.parametrize("rest", ["\n- [ ] a\n- [ ] b\n", ""], ids=["options", "sort"])
def test_a_poll_keeps_its_question(rest):
    scenario = "" if rest else "    scenario: venue\n"
    *earlier, poll = slides(
        f"/// poll\n    id: p\n{scenario}\n{FILLER * 20}Which? Vote.\n{rest}///"
    )
    assert (poll.kind, words(poll.body)) == ("poll", "Which?")
    assert words(earlier[-1].body).endswith("Which? Vote.")


@pytest.mark.parametrize("calls", range(6, 14))
def test_no_slide_starts_with_a_result_or_a_note(calls):
    pages = slides(
        conversation("user: Go", *["tool_use: f()", "tool_result: x"] * calls, "note: n")
    )
    assert len(pages) > 1
    assert {page.turns[0].turn.role for page in pages} == {"user", "tool_use"}


@pytest.mark.parametrize(
    "element",
    [
        conversation(*["user: Hello"] * 40),
        "- item\n" * 40,
        "/// lab\n    id: l\n    scenario: venue\n///",
        FILLER * 60,
    ],
    ids=["conversation", "list", "lab", "prose"],
)
@pytest.mark.parametrize("layout", ["{0}\n\n{1}", "{1}\n\n{0}"])
def test_notes_go_with_every_slide_of_what_spans_slides(element, layout):
    pages = slides(layout.format(element, "/// notes\nSay this.\n///"))
    assert len(pages) > 1
    assert {words(page.notes) for page in pages} == {"Say this."}


def test_long_code_is_one_slide_stepped_at_whole_statements():
    branch = "    if a:\n        b()\n    else:\n        c()\n"
    (slide,) = slides(f"```python\ndef f():\n{branch * 8}```")
    whole, *stretches = highlighted(slide)
    assert [n for stretch in stretches for n in stretch] == whole == list(range(1, 34))
    assert [stretch[0] for stretch in stretches] == [1, *range(6, 34, 4)]


def test_an_author_chooses_the_highlights():
    (slide,) = slides("```python {1,3|2-3|none|all}\nif a:\n  b\nc\n```")
    assert highlighted(slide) == [[1, 3], [2, 3], [], [1, 2, 3]]
    assert '<span class="k">if</span>' in html_of(slide.body)
    (slide,) = slides("/// source\n    file: leanwall:loop\n    highlight: 2|1\n///")
    assert highlighted(slide) == [[2], [1]]


def test_other_tools_fence_attributes_are_not_ranges():
    (slide,) = slides('```python {title="a"}\nb\n```')
    assert len(slide.steps) == 1


@pytest.mark.parametrize("frame", ["{}", "/// box\n{}\n///", "/// question\n    id: q\n{}\n///"])
def test_a_break_starts_a_slide(frame):
    pages = slides(frame.format(f"One.\n\n{BREAK}\n\nTwo."))
    assert [words(page.body) for page in pages] == ["One.", "Two."]


def test_a_keep_joins_text_to_a_list_or_a_block():
    (slide,) = slides(f"- a\n\n{KEEP}\n\nSo.\n\n{KEEP}\n\n/// box\nBoxed.\n///")
    assert words(slide.body) == "a So. Boxed."


def test_directives_move_the_break_in_a_conversation():
    def sizes(directive, at):
        lines = ["user: Hello"] * 16
        lines.insert(at, directive)
        return [len(page.turns) for page in slides(conversation(*lines))]

    assert (sizes("", 8), sizes(BREAK, 3), sorted(sizes(KEEP, 8))) == ([8, 8], [3, 13], [7, 9])


def test_readers_see_nothing_of_a_directive():
    lesson, _ = parsed(f"One.\n\n{KEEP}\n\nTwo.")
    assert html_of(lesson.sections[0].elements) == "<p>One.</p>\n<p>Two.</p>\n"


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("A\n\n<!-- slide: brake -->\n\nB", 7, 'Did you mean "break"?'),
        (f"A\n\n{KEEP}", 7, "does nothing"),
        (f"/// box\n{BREAK}\nA\n///", 6, "does nothing"),
        (f"A\n\n{KEEP}\n{BREAK}\n\nB", 8, "does nothing"),
        (f"A {BREAK} B", 5, "a line of its own"),
        (f"- a\n  {BREAK}\n- b", 6, "a line of its own"),
        (f"A\n\n{KEEP}\n\n{conversation('user: a')}", 7, "not to a conversation"),
        (f"/// box\nA\n///\n{KEEP}\n/// box\nB\n///", 8, "a second block"),
        (f"{FILLER * 15}\n\n{KEEP}\n\n{FILLER * 15}", 7, "too tall"),
        (conversation(f"user: {FILLER * 14}", KEEP, f"user: {FILLER * 14}"), 7, "too tall"),
        (conversation("user: a", BREAK), 7, "between two turns"),
        ("```python {1|9}\na\n```", 5, "the code has lines 1-1"),
        ("```python {1;2}\na\n```", 5, "Expected lines to highlight"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_a_warning_on_its_line(body, line, message):
    lesson, (problem,) = parsed(body)
    assert (problem.line, problem.severity) == (line, "warning")
    assert message in problem.message
    assert slides_of(lesson)[1:]
