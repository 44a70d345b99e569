"""The comments that force or forbid a slide break: `<!-- slide: break -->` and `keep`."""

import re
from typing import Literal

from course.lib.errors import unknown
from course.markup.lesson import Passage
from course.markup.source import Source

DIRECTIVE = re.compile(r"<!--\s*slides?\s*:([^>]{0,80})-->", re.IGNORECASE)
KINDS: dict[str, Literal["break", "keep"]] = {"break": "break", "keep": "keep"}


def read_directive(text: str, line: int, source: Source) -> Passage | None:
    """The directive that `text` consists of, as a passage with no content."""
    if not (found := DIRECTIVE.fullmatch(text.strip())):
        return None
    name = found[1].strip().lower()
    if name not in KINDS:
        source.warn(line, unknown("slide directive", name, KINDS))
        return None
    return Passage(KINDS[name], (), line=line)
