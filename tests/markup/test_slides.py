from pathlib import Path

from course.markup.lesson import Module, html_of
from course.markup.parse import parse_lesson
from course.markup.slides import slides_of
from course.markup.source import Source


def slides(body):
    lesson = parse_lesson(
        f"# Title\n\n## Section\n\n{body}", Source(Path("a.md"), Path()), Module()
    )
    return slides_of(lesson)[1:]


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
