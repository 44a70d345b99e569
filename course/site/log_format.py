"""Log lines that say where something broke, and never what anybody wrote."""

import logging
import os
import traceback

from django.db import Error, InterfaceError, OperationalError

from course.agent.faults import redact


class RedactingFormatter(logging.Formatter):
    """Omits exception messages and URLs, which can hold a student's answer or a sign-in token."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if request := getattr(record, "request", None):
            match = getattr(request, "resolver_match", None)
            message = (
                f"Status {vars(record).get('status_code')} at /{match.route if match else '…'}"
            )
        lines = [f"{self.formatTime(record)} {record.levelname} {redact(message)}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += self._describe(error)
        return "\n".join(lines)

    def _describe(self, error: BaseException) -> list[str]:
        if is_outage(error):
            return [cause_of(error)]
        stack = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in stack[:-1] if f"{os.sep}django{os.sep}" not in frame.filename]
        frames = "".join(traceback.format_list([*own, *stack[-1:]]))
        return [f"Traceback (most recent call last):\n{frames}{type(error).__name__}"]


def is_outage(error: BaseException | None) -> bool:
    """Whether the error comes from a database that is unreachable or full, and not from a bug."""
    while error is not None and not isinstance(error, OperationalError | InterfaceError):
        error = error.__cause__ or error.__context__
    return error is not None


def cause_of(error: BaseException) -> str:
    """Name a database fault without its query or values. Any other error gives only its type."""
    first = str(error).strip().partition("\n")[0]
    is_safe = isinstance(error, Error) or type(error).__name__ == "OperationalError"
    return first if is_safe else type(error).__name__
