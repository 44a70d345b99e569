"""Open a log on disk."""

from os import PathLike
from pathlib import Path

from course.lib.errors import BadInputError
from course.lib.textfiles import read_bytes
from course.wall.formats import documents, reading
from course.wall.transcript import Transcript


def open_log(file: Path) -> reading.Log:
    try:
        return reading.read_log(read_bytes(file, documents.MAX_BYTES), file.stem)
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from error


def read_log(path: str | PathLike[str]) -> list[Transcript]:
    """Return a transcript for each conversation in an agent's log, and for each sub-agent.

    Raises ValueError, naming the file and the cause, if it cannot be read.
    """
    return open_log(Path(path).expanduser()).transcripts
