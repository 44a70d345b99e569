"""Responses that a browser saves as files."""

import csv
import json
from collections.abc import Iterable

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponse

from course.lib.textfiles import replace_surrogates

FORMULA_STARTS = ("=", "+", "-", "@")


def text_download(filename: str, text: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return HttpResponse(replace_surrogates(text), f"{content_type}; charset=utf-8", headers=headers)


def json_download(filename: str, document: object) -> HttpResponse:
    text = json.dumps(document, indent=2, ensure_ascii=False, cls=DjangoJSONEncoder)
    return text_download(filename, text, "application/json")


def csv_download(
    filename: str, rows: Iterable[Iterable[object]], *, for_excel: bool = True
) -> HttpResponse:
    """`for_excel` adds a byte-order mark, which Excel needs and some other programs misread."""
    response = text_download(filename, "\ufeff" if for_excel else "", "text/csv")
    csv.writer(response).writerows(map(_escape_formula, row) for row in rows)
    return response


def _escape_formula(cell: object) -> object:
    """Quote a cell that looks like a formula, because a spreadsheet would run it."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
