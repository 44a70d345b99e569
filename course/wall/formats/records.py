"""Name a record, in an error or among what was skipped."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from course.lib.errors import BadInputError
from course.wall.formats.builder import Builder
from course.wall.formats.parts import UNKNOWN
from course.wall.formats.values import get_text


def numbered(records: list[Any], noun: str) -> Iterator[tuple[Any, AbstractContextManager[None]]]:
    """Pair each record with a context that puts its number before any error."""
    for number, record in enumerate(records, 1):
        yield record, _errors_at(f"{noun} {number}: " if len(records) > 1 else "")


def each_recognised(
    records: list[Any],
    is_conversation: Callable[[Any], bool],
    read: Callable[[Any], Iterable[Builder]],
) -> Iterator[Builder]:
    """Read each record that is a whole conversation, and name the others as skipped."""
    strays = Builder()
    for record, place in numbered(records, "Conversation"):
        if is_conversation(record):
            with place:
                yield from read(record)
        else:
            skip_record(strays, record)
    yield strays


def skip_record(log: Builder, record: Any, reason: str = UNKNOWN) -> None:
    kind = get_text(record, "type", "kind")
    log.skip(f"{kind} record" if kind else "record", reason)


@contextmanager
def _errors_at(place: str) -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise BadInputError(f"{place}{error}") from error
