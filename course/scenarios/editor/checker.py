"""Check that every name in the chapter is bold and blue, and that nothing else changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from course.scenarios.editor.world import Paragraph, World, heading_of, paragraphs_of, target_of
from course.wall.blocks import Block
from course.wall.transcript import Verdict
from course.wall.wire import Json

BOLD_TAGS = ("b", "strong")


@dataclass(frozen=True)
class Style:
    bold: bool = False
    italic: bool = False
    color: str = ""


WANTED_STYLE = Style(bold=True, color="blue")


def styled_runs(paragraph: Paragraph) -> Iterator[tuple[str, Style]]:
    """Split a paragraph into runs of text that have the same style."""

    def style_at(index: int) -> Style:
        edits = [edit for edit in paragraph["edits"] if edit["start"] <= index < edit["end"]]
        tags, colors = {e["tag"] for e in edits}, [e["color"] for e in edits if e["color"]]
        return Style(bool(tags & set(BOLD_TAGS)), "i" in tags, colors[-1] if colors else "")

    for style, run in groupby(enumerate(paragraph["text"]), key=lambda pair: style_at(pair[0])):
        yield "".join(character for _, character in run), style


def names_to_mark(world: World) -> list[tuple[Paragraph, str]]:
    story, chapter = target_of(world)
    return [
        (p, name)
        for p in chapter["paragraphs"]
        for name in story["characters"]
        if name in p["text"]
    ]


def unformatted_names(world: World) -> list[tuple[Paragraph, str]]:
    return [
        (p, name) for p, name in names_to_mark(world) if (name, WANTED_STYLE) not in styled_runs(p)
    ]


def check(world: World, blocks: Sequence[Block]) -> Verdict:
    paragraphs = paragraphs_of(world).values()
    if not any(paragraph["edits"] for paragraph in paragraphs):
        return Verdict("failed", "The document was not changed.")
    wanted = {(paragraph["id"], name) for paragraph, name in names_to_mark(world)}
    faults = [
        *(
            f'"{text}" in {paragraph["id"]} should not have changed'
            for paragraph in paragraphs
            for text, style in styled_runs(paragraph)
            if style != Style() and (paragraph["id"], text) not in wanted
        ),
        *(f"{name} in {p['id']} is not bold and blue" for p, name in unformatted_names(world)),
    ]
    if faults:
        return Verdict("failed", f"The document is wrong: {'; '.join(faults)}.", "wrong choice")
    names = " and ".join(name for _, name in names_to_mark(world))
    return Verdict("passed", f"{names} are bold and blue, and nothing else changed.")


def before_and_after(world: World) -> Json:
    """Return the target chapter, and any other edited chapter, for the page to draw."""
    _, target = target_of(world)
    chapters = [
        {
            "heading": heading_of(story, chapter),
            "paragraphs": [
                [{"text": text, **vars(style)} for text, style in styled_runs(paragraph)]
                for paragraph in chapter["paragraphs"]
            ],
        }
        for story in world["stories"]
        for chapter in story["chapters"]
        if chapter is target or any(paragraph["edits"] for paragraph in chapter["paragraphs"])
    ]
    return {"kind": "document", "chapters": chapters}
