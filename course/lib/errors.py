"""The errors that reach a person. Each message names the cause and the fix, in one line."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

MOST_CHOICES = 60


class LeanwallError(Exception):
    """Something broke, and the message says what to do about it."""


class BadInputError(LeanwallError, ValueError):
    """What we were given cannot be used."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, with the nearest known one or else all of them."""
    choices = list(islice(known, MOST_CHOICES))
    if nearest := get_close_matches(name.lower()[:100], choices, n=1):
        return f'Unknown {what} "{name}". Did you mean "{nearest[0]}"?'
    if not choices:
        return f'Unknown {what} "{name}": there are none to choose from.'
    return f'Unknown {what} "{name}". Choose from: {", ".join(choices)}.'
