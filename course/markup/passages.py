"""Ordinary Markdown to passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from course.lib.errors import BadInputError
from course.markup import links
from course.markup.dialect import DEEPEST, MARKDOWN, highlighted_lines
from course.markup.lesson import Passage
from course.markup.source import Source

# What other tools write: GitHub's alerts and task lists, and a heading's own id.
ALERT = re.compile(r"\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]", re.IGNORECASE)
TICK_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
HEADING_ID = re.compile(r" ?\{:? ?#([\w-]{1,80}) ?\}$")


@dataclass(frozen=True)
class Node:
    """One top-level piece of Markdown, and the line of the file where it starts."""

    tree: SyntaxTreeNode
    line: int


class TooDeepError(BadInputError):
    def __init__(self, line: int) -> None:
        super().__init__(f"This is nested over the limit of {DEEPEST} levels. Flatten it.")
        self.line = line


def nodes(text: str, first_line: int, source: Source) -> Iterator[Node]:
    tokens = MARKDOWN.parse(text, {"references": source.references})
    line = first_line
    for before, token in zip([None, *tokens], tokens, strict=False):
        line = first_line + token.map[0] if token.map else line
        if token.level > DEEPEST or any(child.level > DEEPEST for child in token.children or ()):
            raise TooDeepError(line)
        if before and token.children:
            _translate(before, token.children)
        _prepare(token, line, source)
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
        return code_passage(tree.content, "".join(tree.info.split()[:1]))
    if tree.type == "heading":
        tag = max(tree.tag, "h3")
        opening = f'<{tag} id="{heading_id(node, source)}">'
        return Passage("heading", (_html(tree.children[0]),), opening, f"</{tag}>")
    if tree.type == "footnote_reference":
        return Passage("prose", tuple(map(_html, tree.children)))
    return Passage("figure" if _stands_alone(tree) else "prose", (_html(tree),))


def code_passage(code: str, language: str) -> Passage:
    lines = tuple(highlighted_lines(code, language))
    return Passage("code", lines, '<pre class="code" tabindex="0"><code>', "</code></pre>")


def heading_id(node: Node, source: Source) -> str:
    return source.fresh_id(node.tree.meta.get("id") or plain_text(node.tree), node.line)


def plain_text(tree: SyntaxTreeNode) -> str:
    return "".join(n.content for n in tree.walk() if n.type in ("text", "code_inline", "maths"))


def _html(tree: SyntaxTreeNode) -> str:
    html: str = MARKDOWN.renderer.render(tree.to_tokens(), MARKDOWN.options, {})
    return html


def _stands_alone(tree: SyntaxTreeNode) -> bool:
    inline = tree.children[0].children if tree.type == "paragraph" else []
    return len(inline) == 1 and inline[0].type in ("image", "maths")


def _translate(opening: Token, inline: list[Token]) -> None:
    first, last = inline[0], inline[-1]
    if opening.type == "heading_open" and (own := HEADING_ID.search(last.content)):
        opening.meta["id"], last.content = own[1], last.content[: own.start()]
    elif opening.level and first.type == "text":
        if alert := ALERT.fullmatch(first.content):
            first.type, first.content = "html_inline", f"<strong>{alert[1].capitalize()}.</strong>"
        elif box := TICK_BOXES.get(first.content[:4]):
            first.content = box + first.content[4:]


def _prepare(token: Token, line: int, source: Source) -> None:
    if token.type == "block" and token.level > 0:
        source.error(line, "A /// block cannot stand inside a list or a quotation.")
    if alignment := token.attrs.pop("style", None):  # The security policy forbids inline styles.
        token.attrs["class"] = str(alignment).removeprefix("text-")
    if _html_depth(token.content if token.type in ("html_block", "inline") else "") > 5 * DEEPEST:
        raise TooDeepError(line)
    for part in (token, *(token.children or ())):
        line += part.type in ("softbreak", "hardbreak")
        links.follow(part, line, source)


def _html_depth(text: str) -> int:
    """Roughly, and leniently: HTML lets many tags go unclosed. Deep HTML is slow to sanitise."""
    opened = re.findall(r"<(?!(?:br|hr|img|p|li|t[dhr])\b)[a-z]", text, re.IGNORECASE)
    return len(opened) - text.count("</")
