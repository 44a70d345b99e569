"""Link a thought to the entries that it cites or analysed."""

from dataclasses import dataclass

from course.cognition.entries import url_of
from course.cognition.models import Task, Thought


@dataclass(frozen=True)
class Source:
    kind: str
    address: str
    quote: str = ""
    """The entry's text as it appeared on the wall."""


def cited_by(thought: Thought) -> list[Source]:
    look = thought.looks.first()
    on_wall = {block.id: block.text for block in look.stored.transcript.blocks} if look else {}
    return [_source(thought, key, on_wall.get(key, "")) for key in thought.cites]


def analysed_by(thought: Thought) -> list[Source]:
    return [] if thought.task == Task.AUDIT else [_source(thought, key) for key in thought.inputs]


def _source(thought: Thought, key: str, quote: str = "") -> Source:
    assert thought.cohort is not None
    return Source(key.partition(":")[0], url_of(key, thought.cohort), quote)
