"""One lesson file to a lesson. Reading never stops at a problem, so one pass finds them all."""

import re
from typing import Annotated

from pydantic import Field

from course.lib.errors import unknown
from course.markup.blocks import read_block
from course.markup.conversations import read_conversation
from course.markup.directives import DIRECTIVE
from course.markup.lesson import Element, Lesson, Module, Passage, Section
from course.markup.options import KEY_LINE, Options, WithUnit, Words, read_options
from course.markup.passages import Node, heading_id, nodes, passage, plain_text
from course.markup.slide_checks import check_directives
from course.markup.source import Source, slug_of
from course.wall.pricing import Price

FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n)(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
WRITTEN_ID = re.compile(r"""(?:^[ \t]+id ?: ?|conversation id=)["']?([\w-]+)""", re.M | re.I)
FOOTNOTE = re.compile(r"^\[\^([^\]\s]+)\]:", re.MULTILINE)
CONVERSATION = re.compile(r"\s*conversation\b(.*)", re.IGNORECASE)


class FrontMatter(Options):
    title: str = ""
    summary: str = ""
    kind: str = ""
    minutes: Annotated[int, WithUnit, Field(gt=0)] | None = None
    outcomes: Words = ()
    price: Price | None = None
    start_here: str = ""


def parse_lesson(text: str, source: Source, module: Module) -> Lesson:
    front, body_starts = _front_matter(text, source)
    source.price = front.price
    source.reserved = set(WRITTEN_ID.findall(text))
    labels = dict.fromkeys(FOOTNOTE.findall(text))
    source.footnote_numbers = {label: number for number, label in enumerate(labels, 1)}
    body = list(nodes(text[body_starts:], text.count("\n", 0, body_starts) + 1, source))
    title = front.title
    heading = next((node for node in body if node.tree.tag == "h1"), None)
    if heading and title in ("", plain_text(heading.tree)):
        title = plain_text(heading.tree)
        body.remove(heading)
    if not title:
        source.error(
            1, 'This lesson has no title. Add "title:" to its front matter, or a # heading.'
        )

    footnotes = {n.tree.meta["label"]: n for n in body if n.tree.type == "footnote_reference"}
    sections = _sections([n for n in body if n.tree.type != "footnote_reference"], source)
    for anchor, line in source.anchors:
        if anchor and anchor not in source.ids:
            source.error(line, f"Dead link. {unknown('anchor', anchor, source.ids)}")
    if front.start_here and front.start_here not in source.conversations:
        source.error(
            1, f"start_here: {unknown('conversation', front.start_here, source.conversations)}"
        )
    lesson = Lesson(
        slug=slug_of(source.file),
        file=source.file,
        title=title,
        module=module,
        sections=sections,
        kind=front.kind.lower(),
        minutes=front.minutes,
        outcomes=front.outcomes,
        summary=front.summary,
        start_here=front.start_here,
        footnotes=tuple(
            passage(footnotes[label], source) if label in footnotes else Passage("prose", ())
            for label in labels
        ),
        files=frozenset(source.files),
    )
    if DIRECTIVE.search(text):
        check_directives(lesson, source)
    return lesson


def _front_matter(text: str, source: Source) -> tuple[FrontMatter, int]:
    match = FRONT_MATTER.match(text)
    lines = match[2].split("\n") if match else []
    if not match or not any(KEY_LINE.fullmatch(line) for line in lines):
        return FrontMatter(), 0
    return read_options(FrontMatter, lines, match[1].count("\n") + 1, source), match.end()


def _sections(body: list[Node], source: Source) -> tuple[Section, ...]:
    drafts: list[tuple[str, str, list[Element]]] = [("opening", "", [])]
    for node in body:
        if node.tree.tag in ("h1", "h2"):
            title = plain_text(node.tree)
            drafts.append((heading_id(node, source), title, []))
        elif element := _element(node, source):
            drafts[-1][2].append(element)
    return tuple(Section(id, title, tuple(held)) for id, title, held in drafts if title or held)


def _element(node: Node, source: Source) -> Element | None:
    if node.tree.type == "block":
        return read_block(node, source)
    if node.tree.type == "fence" and (header := CONVERSATION.match(node.tree.info)):
        return read_conversation(header[1], node.tree.content, node.line, source)
    return passage(node, source)
