"""The errors that users see. Each message names the cause and the fix, in one line."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

MAX_CHOICES = 60


class LeanwallError(Exception):
    """Something broke, and the message says what to do about it."""


class BadInputError(LeanwallError, ValueError):
    """The user's input cannot be used. A command that raises this exits with status 2."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Return an "Unknown …" message that suggests the closest known name, or lists them."""
    choices = list(islice(known, MAX_CHOICES))
    if nearest := get_close_matches(name.lower()[:100], choices, n=1):
        return f'Unknown {what} "{name}". Did you mean "{nearest[0]}"?'
    if not choices:
        return f'Unknown {what} "{name}": there are none to choose from.'
    return f'Unknown {what} "{name}". Choose from: {", ".join(choices)}.'
