"""CSV for spreadsheets, which run any cell that looks like a formula."""

import csv
from collections.abc import Iterable

from django.http import HttpResponse

FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def csv_response(
    name: str, rows: Iterable[Iterable[object]], *, for_excel: bool = True
) -> HttpResponse:
    """Excel needs a byte-order mark to read accents. Other programs can trip on one."""
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    response = HttpResponse("\ufeff" * for_excel, "text/csv; charset=utf-8", headers=headers)
    csv.writer(response).writerows(map(as_text, row) for row in rows)
    return response
