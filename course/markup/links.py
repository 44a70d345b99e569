"""Links, images and footnote marks: checked, and pointed at our pages."""

import re
from html import escape, unescape
from urllib.parse import quote, unquote, urlsplit

from markdown_it.token import Token

from course.lib.errors import BadInputError
from course.markup.source import Source, slug_of

HTML_TAG = re.compile(r"<(a|img)\s[^<>]*>", re.IGNORECASE)
HTML_ADDRESS = re.compile(r"""(\s(?:href|src)\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
HTML_ALT = re.compile(r"""\salt\s*=\s*["']?[^\s"'>]""", re.IGNORECASE)
NO_ALT = "This image has no alternative text. Put some in its [ ], or its alt."


def resolve_in(token: Token, line: int, source: Source) -> None:
    """Check the addresses in a token, and rewrite them to the site's own."""
    if token.type == "link_open":
        token.attrs["href"] = _resolve(str(token.attrs["href"]), line, source)
    elif token.type == "image":
        token.attrs["src"] = _image(str(token.attrs["src"]), line, source)
        if not token.content.strip():
            source.warn(line, NO_ALT)
    elif token.type in ("html_inline", "html_block"):
        token.content = HTML_TAG.sub(lambda tag: _in_html(tag, line, source), token.content)
    elif token.type == "footnote_ref":
        token.type, token.content = "html_inline", _footnote_mark(token.meta["label"], line, source)


def _in_html(tag: re.Match[str], line: int, source: Source) -> str:
    is_image = tag[1].lower() == "img"
    if is_image and not HTML_ALT.search(tag[0]):
        source.warn(line, NO_ALT)

    def resolved(found: re.Match[str]) -> str:
        address = (_image if is_image else _resolve)(unescape(found[2].strip("\"'")), line, source)
        return f'{found[1]}"{escape(address)}"'

    return HTML_ADDRESS.sub(resolved, tag[0])


def _footnote_mark(label: str, line: int, source: Source) -> str:
    if label not in source.footnote_numbers:
        source.warn(line, f'There is no footnote "{label}". Add a line like "[^{label}]: Text".')
        return escape(f"[^{label}]")
    number = source.footnote_numbers[label]
    return f'<sup class="footnote-ref"><a href="#note.{number}">{number}</a></sup>'


def _image(address: str, line: int, source: Source) -> str:
    if address.lower().startswith(("http:", "https:", "//")):
        source.warn(line, "Pages load nothing from other sites. Save this image beside the lesson.")
    return _resolve(address, line, source)


def _resolve(address: str, line: int, source: Source) -> str:
    """A relative link becomes the address of the lesson or the file that it names."""
    try:
        parts = urlsplit(address)
    except ValueError:
        source.error(line, f'"{address}" is not an address.')
        return ""
    anchor = unquote(parts.fragment)
    if not parts.netloc and (lesson := re.fullmatch(r"/lessons/([^/]+)/?", parts.path)):
        source.links.append((unquote(lesson[1]), anchor, line))
    if parts.scheme or address.startswith("/"):
        return address
    if not parts.path:
        source.anchors.append((anchor, line))
        return address
    try:
        target = source.resolve_file(unquote(parts.path))
    except BadInputError as error:
        source.error(line, str(error))
        return ""
    if target.suffix.lower() == ".md":
        source.links.append((slug_of(target), anchor, line))
        return f"/lessons/{slug_of(target)}/" + (f"#{parts.fragment}" if anchor else "")
    path = target.relative_to(source.root.resolve()).as_posix()
    source.files.add(path)
    return f"/lessons/{slug_of(source.file)}/files/{quote(path)}"
