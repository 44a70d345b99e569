"""Ordinary Markdown to passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from course.lib.errors import BadInputError
from course.markup import links
from course.markup.dialect import MARKDOWN, MAX_NESTING, highlighted_lines
from course.markup.directives import DIRECTIVE, read_directive
from course.markup.highlights import read_highlights
from course.markup.lesson import Passage
from course.markup.source import Source

# Syntax from other tools: GitHub's alerts and task lists, and a heading's own id.
ALERT = re.compile(r"\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]", re.IGNORECASE)
TICK_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
HEADING_ID = re.compile(r" ?\{:? ?#([\w-]{1,80}) ?\}$")
# Other tools put attributes in a fence's braces. Only what starts like a range is read as one.
FENCE_HIGHLIGHTS = re.compile(r"\{\s*((?:\d|\*|all\b|none\b)[^}]*)\}")


@dataclass(frozen=True)
class Node:
    """One top-level piece of Markdown, and the line of the file where it starts."""

    tree: SyntaxTreeNode
    line: int


class TooDeepError(BadInputError):
    def __init__(self, line: int) -> None:
        super().__init__(f"This is nested over the limit of {MAX_NESTING} levels. Flatten it.")
        self.line = line


def nodes(text: str, first_line: int, source: Source) -> Iterator[Node]:
    tokens = MARKDOWN.parse(text, {"references": source.references})
    line = first_line
    for before, token in zip([None, *tokens], tokens, strict=False):
        line = first_line + token.map[0] if token.map else line
        if token.level > MAX_NESTING or any(
            child.level > MAX_NESTING for child in token.children or ()
        ):
            raise TooDeepError(line)
        if before and token.children:
            _convert_extensions(before, token.children)
        _check_and_resolve(token, line, source)
    for tree in SyntaxTreeNode(tokens).children:
        yield Node(tree, first_line + (tree.map[0] if tree.map else 0))


def passage(node: Node, source: Source) -> Passage:
    tree = node.tree
    if tree.type in ("bullet_list", "ordered_list"):
        start = f' start="{tree.attrs.get("start", 1)}"' if tree.tag == "ol" else ""
        items = tuple(_html(item) for item in tree.children)
        return Passage("list", items, f"<{tree.tag}{start}>", f"</{tree.tag}>")
    if tree.type == "table":
        head, *bodies = tree.children
        rows = tuple(_html(row) for body in bodies for row in body.children)
        return Passage(
            "table", rows, f'<table tabindex="0">{_html(head)}<tbody>', "</tbody></table>"
        )
    if tree.type in ("fence", "code_block"):
        ranges = FENCE_HIGHLIGHTS.search(tree.info)
        language = "".join(FENCE_HIGHLIGHTS.sub(" ", tree.info).split()[:1])
        code = code_passage(tree.content, language)
        return with_highlights(code, ranges[1] if ranges else "", node.line, source)
    if tree.type == "html_block" and (found := read_directive(tree.content, node.line, source)):
        return found
    if tree.type == "heading":
        tag = max(tree.tag, "h3")
        opening = f'<{tag} id="{heading_id(node, source)}">'
        return Passage("heading", (_html(tree.children[0]),), opening, f"</{tag}>")
    if tree.type == "footnote_reference":
        return Passage("prose", tuple(map(_html, tree.children)))
    return Passage(_paragraph_kind(tree), (_html(tree),))


def code_passage(code: str, language: str) -> Passage:
    lines = tuple(highlighted_lines(code, language))
    return Passage("code", lines, '<pre class="code" tabindex="0"><code>', "</code></pre>")


def with_highlights(code: Passage, written: str, line: int, source: Source) -> Passage:
    """Faulty ranges are only a warning, as an edit to an included file can outdate them."""
    if not written:
        return code
    try:
        return replace(code, highlights=read_highlights(written, len(code.parts)))
    except BadInputError as error:
        source.warn(line, str(error))
        return code


def heading_id(node: Node, source: Source) -> str:
    return source.fresh_id(node.tree.meta.get("id") or plain_text(node.tree), node.line)


def plain_text(tree: SyntaxTreeNode) -> str:
    return "".join(n.content for n in tree.walk() if n.type in ("text", "code_inline", "maths"))


def _html(tree: SyntaxTreeNode) -> str:
    html: str = MARKDOWN.renderer.render(tree.to_tokens(), MARKDOWN.options, {})
    return html


def _paragraph_kind(tree: SyntaxTreeNode) -> Literal["figure", "formula", "prose"]:
    inline = tree.children[0].children if tree.type == "paragraph" else []
    only = inline[0].type if len(inline) == 1 else ""
    return "figure" if only == "image" else "formula" if only == "maths" else "prose"


def _convert_extensions(opening: Token, inline: list[Token]) -> None:
    """Rewrite heading ids, alerts and task lists, which the parser leaves as text."""
    first, last = inline[0], inline[-1]
    if opening.type == "heading_open" and (own := HEADING_ID.search(last.content)):
        opening.meta["id"], last.content = own[1], last.content[: own.start()]
    elif opening.level and first.type == "text":
        if alert := ALERT.fullmatch(first.content):
            first.type, first.content = "html_inline", f"<strong>{alert[1].capitalize()}.</strong>"
        elif box := TICK_BOXES.get(first.content[:4]):
            first.content = box + first.content[4:]


def _check_and_resolve(token: Token, line: int, source: Source) -> None:
    if token.type == "block" and token.level > 0:
        source.error(line, "A /// block cannot stand inside a list or a quotation.")
    if alignment := token.attrs.pop("style", None):  # The security policy forbids inline styles.
        token.attrs["class"] = str(alignment).removeprefix("text-")
    if (
        _html_depth(token.content if token.type in ("html_block", "inline") else "")
        > 5 * MAX_NESTING
    ):
        raise TooDeepError(line)
    for part in (token, *(token.children or ())):
        line += part.type in ("softbreak", "hardbreak")
        links.resolve_in(part, line, source)
        if part.type.startswith("html_") and DIRECTIVE.search(part.content):
            stands_alone = token.level == 0 and DIRECTIVE.fullmatch(token.content.strip())
            if not stands_alone:
                source.warn(line, "A slide directive needs a line of its own, with no indent.")


def _html_depth(text: str) -> int:
    """Estimate the nesting, as deep HTML is slow to sanitise. Optional end tags do not count."""
    opened = re.findall(r"<(?!(?:br|hr|img|p|li|t[dhr])\b)[a-z]", text, re.IGNORECASE)
    return len(opened) - text.count("</")
