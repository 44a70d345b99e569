"""Read text files in the encodings that editors and spreadsheets save."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

from course.lib.errors import BadInputError

MEGABYTE = 1_000_000
SURROGATE = re.compile("[\ud800-\udfff]")
# Every further code page makes short files more ambiguous, so the list is short. The exception is
# cp1254 (Turkish): with it, chardet takes far fewer short cp1252 files for cp1251.
ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be", "cp1252", "cp1251", "cp1254",
)  # fmt: skip


def read_text(path: Path) -> str:
    """Read and decode a file of at most one megabyte."""
    return decode(read_bytes(path, MEGABYTE))


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a file. Raises BadInputError if it is unreadable or larger than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"Cannot read the file: {error.strerror}.") from error
    if len(data) > limit:
        raise BadInputError(f"The file is over the limit of {limit / MEGABYTE:g} MB.")
    return data


def decode(data: bytes) -> str:
    """Decode a file to text with "\\n" line ends and composed accents. Refuse a binary file."""
    import chardet  # Slow to import, and most commands read no text file.

    # By default chardet reads only the first 200 kB, and would miss an accent that comes later.
    detected = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    encoding = detected["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, errors="replace")):
        raise BadInputError("This is not a text file. Save it as UTF-8.")
    return unicodedata.normalize("NFC", re.sub(r"\r+\n|\r", "\n", text))


def replace_surrogates(text: str) -> str:
    """Replace lone surrogates, which JSON can spell but no page or database can encode."""
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)


def replace_surrogates_in(value: Any) -> Any:
    """Replace lone surrogates in every string of a JSON value."""
    return json.loads(replace_surrogates(json.dumps(value, ensure_ascii=False)))
