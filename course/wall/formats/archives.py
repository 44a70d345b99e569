"""Unpack a compressed log, or the JSON files of an archive such as Inspect's `.eval`."""

import re
import sys
import zlib
from gzip import GzipFile
from io import BytesIO
from itertools import filterfalse

from course.lib.errors import BadInputError

if sys.version_info >= (3, 14):
    import zipfile

    from compression import zstd
else:  # Inspect compresses with Zstandard, which earlier versions of Python cannot read.
    from backports import zstd
    from backports.zstd import zipfile

ZIP, GZIP, ZSTANDARD = b"PK\x03\x04", b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
PACKED = (ZIP, GZIP, ZSTANDARD)
LOG_NAME = re.compile(r".*\.(json|jsonl|ndjson|traj)", re.IGNORECASE)
NO_CONTENT = re.compile(r"__MACOSX/.*|.*/|(.*/)?\.DS_Store")
DAMAGE = (
    zipfile.BadZipFile,
    zstd.ZstdError,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)


def packed(data: bytes) -> bytes:
    """Compress a log, unless it is packed already."""
    return data if data.startswith(PACKED) else zstd.compress(data, level=1)


def size_of(files: dict[str, bytes | None]) -> int:
    return sum(len(file or b"") for file in files.values())


def unpack(data: bytes, limit: int) -> dict[str, bytes | None]:
    """Return each file by its name, or None for one that is no log.

    It stops once they pass `limit` bytes, so an excess shows.
    """
    if not data.startswith(PACKED):
        return {"": data}
    try:
        if data.startswith(GZIP):
            return {"": GzipFile(fileobj=BytesIO(data)).read(limit + 1)}
        if data.startswith(ZSTANDARD):
            return {"": zstd.ZstdFile(BytesIO(data)).read(limit + 1)}
        files = _members(data, limit)
    except DAMAGE as error:
        raise BadInputError(
            "This archive is damaged, unfinished or locked by a password. Save it again."
        ) from error
    if not size_of(files):
        raise BadInputError("This archive holds no .json or .jsonl file, so it is not a log.")
    return files


def _members(data: bytes, limit: int) -> dict[str, bytes | None]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        names = sorted(filterfalse(NO_CONTENT.fullmatch, set(archive.namelist())), key=_by_number)
        files: dict[str, bytes | None] = dict.fromkeys(names)
        for name in filter(LOG_NAME.fullmatch, names):
            # These two methods unpack a whole chunk at once, however large it turns out to be.
            if archive.getinfo(name).compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
                raise NotImplementedError
            with archive.open(name) as member:
                files[name] = file = member.read(limit + 1)
            if (limit := limit - len(file)) < 0:
                break
    return files


def _by_number(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
