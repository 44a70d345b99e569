"""Log lines that say where something broke, and never what anybody wrote."""

import logging
import os
import traceback

from django.db import Error, InterfaceError, OperationalError

from course.agent.faults import redact


class RedactingFormatter(logging.Formatter):
    """An exception's message can quote an answer, and an address can hold a sign-in token."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if request := getattr(record, "request", None):
            match = getattr(request, "resolver_match", None)
            message = (
                f"Status {vars(record).get('status_code')} at /{match.route if match else '…'}"
            )
        lines = [f"{self.formatTime(record)} {record.levelname} {redact(message)}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += self._of(error)
        return "\n".join(lines)

    def _of(self, error: BaseException) -> list[str]:
        if is_outage(error):
            return [cause_of(error)]
        stack = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in stack[:-1] if f"{os.sep}django{os.sep}" not in frame.filename]
        frames = "".join(traceback.format_list([*own, *stack[-1:]]))
        return [f"Traceback (most recent call last):\n{frames}{type(error).__name__}"]


def is_outage(error: BaseException | None) -> bool:
    """The database is away or full, which is no bug and will pass."""
    while error is not None and not isinstance(error, OperationalError | InterfaceError):
        error = error.__cause__ or error.__context__
    return error is not None


def cause_of(error: BaseException) -> str:
    """A driver's first line names the fault. Later ones quote the query and its values."""
    first = str(error).strip().partition("\n")[0]
    is_safe = isinstance(error, Error) or type(error).__name__ == "OperationalError"
    return first if is_safe else type(error).__name__
