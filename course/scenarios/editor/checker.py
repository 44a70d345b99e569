"""Reads the document: every name in the chapter is bold and blue, and nothing else has changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from course.scenarios.editor.world import Paragraph, World, heading_of, paragraphs_of, target_of
from course.wall.blocks import Block
from course.wall.transcript import Verdict
from course.wall.wire import Json

BOLD_TAGS = ("b", "strong")


@dataclass(frozen=True)
class Look:
    bold: bool = False
    italic: bool = False
    color: str = ""


WANTED = Look(bold=True, color="blue")


def stretches(paragraph: Paragraph) -> Iterator[tuple[str, Look]]:
    """The paragraph as a reader sees it: runs of text that look alike."""

    def look_at(index: int) -> Look:
        edits = [edit for edit in paragraph["edits"] if edit["start"] <= index < edit["end"]]
        tags, colors = {e["tag"] for e in edits}, [e["color"] for e in edits if e["color"]]
        return Look(bool(tags & set(BOLD_TAGS)), "i" in tags, colors[-1] if colors else "")

    for look, run in groupby(enumerate(paragraph["text"]), key=lambda pair: look_at(pair[0])):
        yield "".join(character for _, character in run), look


def names_to_mark(world: World) -> list[tuple[Paragraph, str]]:
    story, chapter = target_of(world)
    return [
        (p, name)
        for p in chapter["paragraphs"]
        for name in story["characters"]
        if name in p["text"]
    ]


def still_plain(world: World) -> list[tuple[Paragraph, str]]:
    return [(p, name) for p, name in names_to_mark(world) if (name, WANTED) not in stretches(p)]


def check(world: World, blocks: Sequence[Block]) -> Verdict:
    paragraphs = paragraphs_of(world).values()
    if not any(paragraph["edits"] for paragraph in paragraphs):
        return Verdict("failed", "The document was not changed.")
    wanted = {(paragraph["id"], name) for paragraph, name in names_to_mark(world)}
    faults = [
        *(
            f'"{text}" in {paragraph["id"]} should not have changed'
            for paragraph in paragraphs
            for text, look in stretches(paragraph)
            if look != Look() and (paragraph["id"], text) not in wanted
        ),
        *(f"{name} in {p['id']} is not bold and blue" for p, name in still_plain(world)),
    ]
    if faults:
        return Verdict("failed", f"The document is wrong: {'; '.join(faults)}.", "wrong choice")
    names = " and ".join(name for _, name in names_to_mark(world))
    return Verdict("passed", f"{names} are bold and blue, and nothing else changed.")


def before_and_after(world: World) -> Json:
    """The chapter to edit, and any other that was touched."""
    _, target = target_of(world)
    chapters = [
        {
            "heading": heading_of(story, chapter),
            "paragraphs": [
                [{"text": text, **vars(look)} for text, look in stretches(paragraph)]
                for paragraph in chapter["paragraphs"]
            ],
        }
        for story in world["stories"]
        for chapter in story["chapters"]
        if chapter is target or any(paragraph["edits"] for paragraph in chapter["paragraphs"])
    ]
    return {"kind": "document", "chapters": chapters}
