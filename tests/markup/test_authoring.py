import pytest

from course import config
from course.markup.blocks import READERS
from course.markup.folder import compile_lesson, course_files, lesson_files, problems_of
from course.markup.lesson import Box, Conversation, Exercise, Notes, Passage, Poll, html_of
from course.markup.sanitise import text_of

SHIPPED = config.shipped("lessons")


def compiled(folder, text, **files):
    for name, content in {"a_md": f"# A\n\n{text}", **files}.items():
        (folder / name.replace("_", ".")).write_text(content)
    return [compile_lesson(file, folder) for file in course_files(folder)]


def problems(folder, text, **files):
    return [(p.line, p.message) for p in problems_of(compiled(folder, text, **files))]


def html(folder, text, **files):
    lesson = compiled(folder, text, **files)[0].lesson
    bodies = (passage for box in lesson.all(Box) for passage in box.body)
    return html_of([*lesson.all(Passage), *bodies, *lesson.footnotes])


@pytest.mark.parametrize("root", [SHIPPED, config.PACKAGE / "starter"])
def test_the_shipped_course_and_the_starter_lint_clean(root):
    assert problems_of([compile_lesson(file, root) for file in course_files(root)]) == []


def test_the_starter_has_every_block():
    (file,) = lesson_files(config.PACKAGE / "starter")
    assert [name for name in READERS if f"/// {name}" not in file.read_text()] == []


@pytest.mark.parametrize("file", lesson_files(SHIPPED), ids=lambda file: file.stem)
def test_each_shipped_lesson_has_its_parts(file):
    lesson = compile_lesson(file, SHIPPED).lesson
    boxes = [box.kind for box in lesson.all(Box)]
    assert 20 <= lesson.minutes <= 30
    assert len(list(lesson.all(Conversation))) >= 2
    assert {"principle", "discussion"} <= set(boxes)
    assert list(lesson.all(Poll)) and list(lesson.all(Notes))
    assert any(e.points and e.rubric and e.answer for e in lesson.all(Exercise))


def test_source_is_read_from_the_product_or_the_course(tmp_path):
    ours = html(tmp_path, "/// source\n    file: leanwall:loop\n    names: run\n///")
    assert text_of(ours).startswith("def run(")
    assert "make_world" not in ours
    own = html(tmp_path, "/// source\n    file: b.txt\n    lines: 2-2\n///", b_txt="one\n<two>")
    assert own.endswith("<code>&lt;two&gt;</code></pre>")


@pytest.mark.parametrize(
    "text",
    [
        "/// source\n    file: ../secret.txt\n///",
        "/// source\n    file: link.txt\n///",
        "![A picture](../secret.txt)",
        '<img alt="A picture" src="link.txt">',
    ],
)
def test_nothing_outside_the_course_can_be_reached(tmp_path, text):
    (secret := tmp_path / "secret.txt").write_text("secret")
    (course := tmp_path / "course").mkdir()
    (course / "link.txt").symlink_to(secret)
    ((line, message),) = problems(course, text)
    assert (line, message.endswith("is outside the course folder.")) == (3, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/// source\n    file: leanwall:settings\n///", "Unknown source file"),
        ("/// source\n    file: leanwall:loop\n    names: runs\n///", 'Did you mean "run"?'),
        ("[B](b.md#midle)", 'Did you mean "middle"?'),
        ("[B](bb.md)", 'Did you mean "b.md"?'),
        ("[C](/lessons/c/)", 'Unknown lesson "c"'),
        ("Claim.[^lost]", 'no footnote "lost"'),
        ('<img src="b.md">', "no alternative text"),
        ("![A](https://example.edu/a.png)", "nothing from other sites"),
        ("> " * 5000 + "deep", "nested over the limit"),
        ("<div>" * 50_000, "nested over the limit"),
        ("```conversation\n" + "user: a\n" * 6001 + "```", "limit of 6,000 turns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_a_suggestion(tmp_path, text, message):
    ((line, found),) = problems(tmp_path, text, b_md="# B\n\n## Middle")
    assert line == 3
    assert message in found


def test_a_lesson_over_the_size_limit_is_refused(tmp_path):
    assert problems(tmp_path, "word " * 200_001) == [(1, "The file is over the limit of 1 MB.")]


def test_aliases_cannot_blow_up_an_option(tmp_path):
    levels = ", ".join(f"&a{n + 1} [{f'*a{n}, ' * 9}*a{n}]" for n in range(12))
    text = f"/// question\n    id: q\n    rubric: [&a0 [x], {levels}]\n///"
    assert len(str(compiled(tmp_path, text)[0].lesson.sections)) < 10_000


def test_a_heading_gives_way_to_an_id_that_the_author_wrote(tmp_path):
    assert problems(tmp_path, "## Try it\n\n/// question\n    id: try-it\n///") == []


def test_footnotes_are_numbered_wherever_they_are_used(tmp_path):
    page = html(tmp_path, "/// box\nClaim.[^why]\n///\n\n[^why]: *Because.*")
    assert 'href="#note.1"' in page
    assert page.endswith("<p><em>Because.</em></p>\n")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("> [!WARNING]\n> Hot.", "<strong>Warning.</strong>"),
        ("- [x] Done\n- [ ] Not", "<li>☑ Done</li>"),
        ("!!! note\n    Aside.", '<p class="admonition-title">Note</p>'),
        ("Wall\n: Context.", "<dd>Context.</dd>"),
        ("### Deep {#own}", '<h3 id="own">Deep</h3>'),
        ('<img alt="A" src="p.png">', 'src="/lessons/a/files/p.png"'),
    ],
)
def test_markdown_from_other_tools_renders_sensibly(tmp_path, text, shown):
    assert shown in html(tmp_path, text, p_png="")
