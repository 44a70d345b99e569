"""The editor's world: stories whose paragraphs have stable ids, and the edits made to them."""

from collections.abc import Iterator, Mapping
from html import escape
from random import Random
from typing import TypedDict

from course.scenarios.editor.stories import CHARACTERS, STORIES
from course.wall.blocks import Block


class Edit(TypedDict):
    start: int
    end: int
    tag: str
    color: str


class Paragraph(TypedDict):
    id: str
    text: str
    edits: list[Edit]


class Chapter(TypedDict):
    id: str
    number: int
    heading: str
    paragraphs: list[Paragraph]


class Story(TypedDict):
    id: str
    title: str
    characters: list[str]
    chapters: list[Chapter]


class World(TypedDict):
    stories: list[Story]
    target: str
    """The id of the chapter to edit."""


def make_world(random: Random, dials: Mapping[str, int]) -> World:
    """Make a world. The dial adds other stories, and a seed's target chapter stays the same."""
    titles = random.sample(list(STORIES), len(STORIES))
    names = random.sample(CHARACTERS, len(CHARACTERS))
    stories = [_story(title, names[2 * n : 2 * n + 2]) for n, title in enumerate(titles)]
    target = random.choice(stories[0]["chapters"])["id"]
    loaded = stories[: dials["stories"]]
    random.shuffle(loaded)
    return World(stories=loaded, target=target)


def _story(title: str, characters: list[str]) -> Story:
    id = title.split()[-1].lower()
    chapters = [
        Chapter(
            id=f"{id}-c{number}",
            number=number,
            heading=heading,
            paragraphs=[
                Paragraph(id=f"{id}-c{number}-p{n}", text=text.format(*characters), edits=[])
                for n, text in enumerate(texts, 1)
            ],
        )
        for number, (heading, *texts) in enumerate(STORIES[title], 1)
    ]
    return Story(id=id, title=title, characters=characters, chapters=chapters)


def target_of(world: World) -> tuple[Story, Chapter]:
    chapters = ((story, chapter) for story in world["stories"] for chapter in story["chapters"])
    return next(pair for pair in chapters if pair[1]["id"] == world["target"])


def paragraphs_of(world: World) -> dict[str, Paragraph]:
    chapters = (chapter for story in world["stories"] for chapter in story["chapters"])
    return {paragraph["id"]: paragraph for c in chapters for paragraph in c["paragraphs"]}


def documents(world: World) -> Iterator[Block]:
    for story in world["stories"]:
        title = story["title"]
        marked_up = f'<h1 id="{story["id"]}">{title}</h1>'
        yield Block(story["id"], "document", title, title=title, enhanced=marked_up)
        for chapter in story["chapters"]:
            heading, paragraphs = heading_of(story, chapter), chapter["paragraphs"]
            elements = (f'<p id="{p["id"]}">{escape(p["text"])}</p>' for p in paragraphs)
            yield Block(
                chapter["id"],
                "document",
                "\n".join([heading, *(paragraph["text"] for paragraph in paragraphs)]),
                title=f"{title}, chapter {chapter['number']}",
                enhanced="\n".join([f'<h2 id="{chapter["id"]}">{heading}</h2>', *elements]),
                parent=story["id"],
            )


def heading_of(story: Story, chapter: Chapter) -> str:
    return f"{story['title']}, chapter {chapter['number']}: {chapter['heading']}"
