"""Comparing answers as normalised text, or as numbers."""

import re
import unicodedata
from decimal import Decimal

# A comma is a thousands separator only before exactly three digits, so "1,5" stays text.
NUMBER = re.compile(r"([-+]?)[$€£]?((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.\d+)?) ?%?")


def normalised(text: str) -> str:
    """Ignore case, spacing, surrounding quotes and a final full stop."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    return " ".join(folded.split()).rstrip(".").strip("\"'“”‘’`").rstrip(".")


def are_equal(first: str, second: str) -> bool:
    return _value(first) == _value(second)


def mentions(text: str, answer: str) -> bool:
    """Whether the answer stands in the text as whole words, so that "5" is not in "1.5" or "50"."""
    pattern = rf"(?<!\w)(?<!\d[.,]){re.escape(normalised(answer))}(?!\w|[.,]\d)"
    return bool(re.search(pattern, normalised(text)))


def _value(answer: str) -> Decimal | str:
    text = normalised(answer)
    number = NUMBER.fullmatch(text)
    return Decimal(number[1] + number[2].replace(",", "")) if number and number[2] else text
