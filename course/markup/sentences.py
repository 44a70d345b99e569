"""A paragraph's sentences, so that a slide can start or end between two of them."""

import re
from dataclasses import replace

from course.markup.lesson import Passage

PARAGRAPH = re.compile(r"<p>(.*)</p>\s*", re.DOTALL)
TAG_OR_SPACE = re.compile(r"<(/?)([a-zA-Z]+)[^>]*?(/?)>|\s+")
SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?:[”’)]|&quot;|</\w+>)*\Z")
VOID_TAGS = ("br", "img", "wbr")


def by_sentence(passage: Passage) -> Passage:
    """The same paragraph with one part for each sentence. Other passages come back unchanged."""
    is_whole = passage.kind == "prose" and len(passage.parts) == 1
    paragraph = PARAGRAPH.fullmatch(passage.parts[0]) if is_whole else None
    if not paragraph or "</p>" in paragraph[1]:
        return passage
    return replace(passage, parts=_split(paragraph[1]), opening="<p>", closing="</p>")


def sentences_of(passage: Passage) -> list[Passage]:
    """Each sentence of a paragraph, as a paragraph of its own. Empty for other passages."""
    paragraph = by_sentence(passage)
    if paragraph.opening != "<p>":
        return []
    return [replace(paragraph, parts=(sentence,)) for sentence in paragraph.parts]


def _split(html: str) -> tuple[str, ...]:
    """Sentences inside an element, such as a link or bold text, stay together."""
    sentences, start, depth = [], 0, 0
    for found in TAG_OR_SPACE.finditer(html):
        closes, tag, closes_itself = found.groups()
        if tag:
            depth += 0 if closes_itself or tag in VOID_TAGS else -1 if closes else 1
        elif (
            depth == 0
            and not html[found.end() : found.end() + 1].islower()
            and SENTENCE_END.search(html, max(start, found.start() - 40), found.start())
        ):
            sentences.append(html[start : found.end()])
            start = found.end()
    return tuple(filter(None, (*sentences, html[start:])))
