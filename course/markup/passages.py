"""Ordinary Markdown to passages, with its links checked and pointed at our pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from course.markup.dialect import MARKDOWN, highlighted_lines
from course.markup.lesson import Passage
from course.markup.source import Source, slug_of


@dataclass(frozen=True)
class Node:
    """One top-level piece of Markdown, and the line of the file where it starts."""

    tree: SyntaxTreeNode
    line: int


def nodes(text: str, first_line: int, source: Source) -> Iterator[Node]:
    tokens = MARKDOWN.parse(text, {"references": source.references})
    line = first_line
    for token in tokens:
        line = first_line + token.map[0] if token.map else line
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
        return Passage("table", rows, f"<table>{_html(head)}<tbody>", "</tbody></table>")
    if tree.type in ("fence", "code_block"):
        lines = highlighted_lines(tree.content, "".join(tree.info.split()[:1]))
        return Passage(
            "code", tuple(lines), '<pre class="code" tabindex="0"><code>', "</code></pre>"
        )
    if tree.type == "heading":
        tag = max(tree.tag, "h3")
        opening = f'<{tag} id="{source.fresh_id(plain_text(tree), node.line)}">'
        return Passage("heading", (_html(tree.children[0]),), opening, f"</{tag}>")
    return Passage("figure" if _stands_alone(tree) else "prose", (_html(tree),))


def plain_text(tree: SyntaxTreeNode) -> str:
    return "".join(n.content for n in tree.walk() if n.type in ("text", "code_inline", "maths"))


def _html(tree: SyntaxTreeNode) -> str:
    html: str = MARKDOWN.renderer.render(tree.to_tokens(), MARKDOWN.options, {})
    return html


def _stands_alone(tree: SyntaxTreeNode) -> bool:
    inline = tree.children[0].children if tree.type == "paragraph" else []
    return len(inline) == 1 and inline[0].type in ("image", "maths")


def _prepare(token: Token, line: int, source: Source) -> None:
    if token.type == "block" and token.level > 0:
        source.error(line, "A /// block cannot stand inside a list or a quotation.")
    if alignment := token.attrs.pop("style", None):  # The security policy forbids inline styles.
        token.attrs["class"] = str(alignment).removeprefix("text-")
    for child in token.children or ():
        if child.type in ("softbreak", "hardbreak"):
            line += 1
        elif child.type == "link_open":
            child.attrs["href"] = _resolve(str(child.attrs["href"]), line, source)
        elif child.type == "image":
            child.attrs["src"] = _resolve(str(child.attrs["src"]), line, source)
            if not child.content.strip():
                source.warn(line, "This image has no alternative text. Put some in its [ ].")


def _resolve(address: str, line: int, source: Source) -> str:
    """A relative link becomes the address of the lesson or the file that it names."""
    try:
        parts = urlsplit(address)
    except ValueError:
        source.error(line, f'"{address}" is not an address.')
        return ""
    if parts.scheme or address.startswith("/"):
        return address
    if not parts.path:
        source.anchors.append((unquote(parts.fragment), line))
        return address
    try:
        target = (source.file.parent / unquote(parts.path)).resolve()
        exists = target.is_file()
    except (OSError, ValueError):
        exists = False
    if not exists:
        source.error(line, f'Dead link: there is no file "{unquote(parts.path)}".')
    elif not target.is_relative_to(source.root.resolve()):
        source.error(line, f'"{unquote(parts.path)}" is outside the course folder.')
    elif target.suffix.lower() == ".md":
        return f"/lessons/{slug_of(target)}/" + (f"#{parts.fragment}" if parts.fragment else "")
    else:
        path = target.relative_to(source.root.resolve()).as_posix()
        source.files.add(path)
        return f"/lessons/{slug_of(source.file)}/files/{quote(path)}"
    return ""
