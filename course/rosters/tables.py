"""Read a CSV file, a workbook or a list of addresses as numbered rows of text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from course.lib.errors import BadInputError
from course.lib.textfiles import MEGABYTE, decode
from course.rosters.columns import fields_in

Row = tuple[int, list[str]]

MAX_BYTES = 2 * MEGABYTE
MAX_UNPACKED_BYTES = 50 * MEGABYTE
MAX_ROWS, MAX_COLUMNS = 20_000, 200
HEADER_SEARCH_ROWS = 30
SEPARATORS = ",;\t|"
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
ADDRESS = re.compile(r'("[^"\n]*"|[^<>;\n]*?)\s*<([^<>\s]+)>|([^\s<>;,"]+@[^\s<>;,"]+)')


def read_table(data: bytes) -> list[Row]:
    if len(data) > MAX_BYTES:
        raise BadInputError(f"The roster is over the limit of {MAX_BYTES // MEGABYTE} MB.")
    if data.startswith(OLD_EXCEL):
        raise BadInputError("This is Excel's old binary format. Save it as .xlsx or CSV.")
    rows = _workbook_rows(data) if data.startswith(ZIP) else _text_rows(decode(data))
    tidied = ((number, [" ".join(cell.split()) for cell in cells]) for number, cells in rows)
    return [(number, cells) for number, cells in tidied if any(cells)]


def header_of(rows: list[Row]) -> tuple[int, list[str]]:
    """Return the index and fields of the row that names the most fields, which may be none."""
    candidates = (
        (index, fields_in(cells)) for index, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS])
    )
    return max(candidates, key=lambda found: _count_named(found[1]), default=(0, []))


def _count_named(fields: list[str]) -> int:
    return sum(map(bool, fields))


def _text_rows(text: str) -> list[Row]:
    """Split text on the separator that gives the best header, or read it as addresses."""
    tables = [_split(text, separator) for separator in SEPARATORS]
    best = max(tables, key=lambda rows: _count_named(header_of(rows)[1]))
    if _count_named(header_of(best)[1]):
        return best
    is_address_list = "<" in text or all("@" in word for word in re.findall(r"[^\s,;]+", text))
    if is_address_list:
        return [(0, ["name", "email"]), *_address_rows(text)]
    return max(tables, key=lambda rows: sum(len(cells) > 1 for _, cells in rows))


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        raise BadInputError(f"Row {reader.line_num}: a quotation mark is never closed.") from error


def _address_rows(text: str) -> Iterator[Row]:
    """Parse a mail program's To line, like: Name <address>; "Last, First" <address>."""
    for number, line in enumerate(text.split("\n"), 1):
        for entry in re.findall(r'(?:"[^"]*"|[^;"]){1,2000}', line):
            for piece in re.split(r"(?<=>)\s*,|(?<=\.\w\w),|(?<=\.\w\w\w),", entry):
                found = ADDRESS.findall(piece[:500].strip())
                yield from ((number, [name.strip('" '), a or b]) for name, a, b in found)
                if not found:
                    yield number, [piece, ""]


def _workbook_rows(data: bytes) -> list[Row]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise BadInputError("The workbook is too large. Save just the roster as CSV.")
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {
            sheet.title: [
                (number, [_cell_text(cell) for cell in cells[:MAX_COLUMNS]])
                for number, cells in enumerate(islice(sheet.iter_rows(), MAX_ROWS), 1)
            ]
            for sheet in workbook.worksheets
        }
    except BadInputError:
        raise
    except Exception as error:  # Zip, XML and openpyxl each fail in their own way.
        raise BadInputError(
            "This is not a workbook we can read. Save it as .xlsx or CSV."
        ) from error
    rosters = [title for title, rows in sheets.items() if _count_named(header_of(rows)[1])]
    if len(rosters) > 1:
        raise BadInputError(
            f"The sheets {' and '.join(rosters)} each look like a roster. Keep one."
        )
    return sheets[rosters[0]] if rosters else next(iter(sheets.values()), [])


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        # An id shown as 00417 is stored as 417, with its zeros in the number format.
        zeros = re.fullmatch(r"0+", cell.number_format or "")
        return str(int(value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if value is None else str(value)
