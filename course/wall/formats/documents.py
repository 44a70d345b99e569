"""Parse the JSON values in a log, which is one document or JSON Lines."""

import json
import re
from typing import Any

from course.lib.errors import BadInputError
from course.lib.textfiles import MEGABYTE, decode
from course.wall.transcript import Skipped

MAX_BYTES = 20 * MEGABYTE
MAX_DEPTH = 100
TOO_LARGE = f"The log is over the limit of {MAX_BYTES // MEGABYTE} MB. Cut it down to one run."
STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)
SPACE = re.compile(r"\s*")


def read_records(data: bytes) -> tuple[list[Any], list[Skipped]]:
    documents = read_documents(data)
    return documents[0] if len(documents) == 1 and isinstance(documents[0], list) else documents, []


def read_documents(data: bytes) -> list[Any]:
    if len(data) > MAX_BYTES:
        raise BadInputError(TOO_LARGE)
    text = decode(data)
    _refuse_deep_nesting(text)
    decoder = json.JSONDecoder(strict=False)  # Pasting can turn \n into a real line break.
    documents: list[Any] = []
    position = 0
    while (position := _skip_space(text, position)) < len(text):
        try:
            document, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            reason = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            raise BadInputError(
                f"{_line_and_column(text, error.pos)}: not valid JSON ({reason})."
            ) from error
        except ValueError as error:
            raise BadInputError(
                f"{_line_and_column(text, position)}: a number is absurdly long."
            ) from error
        documents.append(document)
    if not documents:
        raise BadInputError("The log is empty.")
    return documents


def _skip_space(text: str, position: int) -> int:
    match = SPACE.match(text, position)
    return match.end() if match else position


def _refuse_deep_nesting(text: str) -> None:
    depth = 0
    for match in STRING_OR_BRACKET.finditer(text):
        if match.lastindex:
            depth = depth + 1 if match.lastindex == 1 else max(depth - 1, 0)
            if depth > MAX_DEPTH:
                raise BadInputError(
                    f"{_line_and_column(text, match.start())}: nested over {MAX_DEPTH} deep."
                )


def _line_and_column(text: str, position: int) -> str:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return f"Line {line}, column {column}"
