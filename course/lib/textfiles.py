"""Reading a text file, whichever way an editor saved it."""

import codecs
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from course.lib.errors import BadInputError

MEGABYTE = 1_000_000
HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    return decode(read_bytes(path, MEGABYTE))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"Cannot read the file: {error.strerror}.") from error
    if len(data) > limit:
        raise BadInputError(f"The file is over the limit of {limit / MEGABYTE:g} MB.")
    return data


def decode(data: bytes) -> str:
    """Text with "\\n" line ends and composed accents, from UTF-8, -16, -32 or Windows-1252."""
    marked = next((name for mark, name in BYTE_ORDER_MARKS if data.startswith(mark)), "utf-8-sig")
    try:
        text = data.decode(marked)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise BadInputError("This is not a text file. Save it as UTF-8.")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text))


def whole_characters(text: str) -> str:
    """JSON can spell half of an emoji, which no page or database can encode."""
    return text if text.isascii() else HALF_A_CHARACTER.sub("\ufffd", text)


def whole_characters_in(value: Any) -> Any:
    """The same for every text in a JSON value."""
    return json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
