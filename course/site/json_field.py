"""A column for JSON that comes back exactly as it went in."""

import json
import re
from typing import TYPE_CHECKING, Any

from django.db import models

from course.lib.textfiles import replace_surrogates_in

LONE_SURROGATE = re.compile(r"\\ud(?:[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..\\ud)[c-f])")
LONG_TEXT = 5_000_000

if TYPE_CHECKING:  # TextField is generic only in its type stubs.
    _Text = models.TextField[Any, Any]
else:
    _Text = models.TextField


class ExactJSONField(_Text):
    """JSON stored as text, because PostgreSQL's jsonb reorders keys and refuses NUL."""

    def from_db_value(self, value: str | None, *_: object) -> Any:
        if value is None:
            return None
        # Half of an emoji, stored by an earlier release, would break every page that shows it.
        data = _parse(value)
        return replace_surrogates_in(data) if LONE_SURROGATE.search(value) else data

    def to_python(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value)

    def value_to_string(self, obj: models.Model) -> str:
        return json.dumps(self.value_from_object(obj))


def _parse(text: str) -> Any:
    """Other threads can run during a hook, and would otherwise wait for all of a long text."""
    return json.loads(text, object_hook=(lambda each: each) if len(text) > LONG_TEXT else None)
