"""Tell a list that was given newest first, as APIs and tracing tools give them, and turn it."""

from itertools import pairwise
from typing import Any

from course.wall.formats.parts import Part, skip
from course.wall.formats.values import get, get_list, get_text

TIME_PATHS = (
    "created_at", "created", "createdAt", "timestamp", "startTime", "start_time",
    "response.created", "response.created_at",
)  # fmt: skip
UNSTATED = 'nothing shows it, so it was read as oldest first. List the items with order="asc"'


def oldest_first(entries: list[Any], *, is_page: bool) -> tuple[list[Any], list[Part]]:
    """Return messages in order, and any note on it. An API's pages are newest first by default."""
    direction = direction_in_time(entries) or _direction_of_calls(entries)
    if is_page and not direction:
        direction = _direction_of_turns(entries)
    is_doubtful = is_page and not direction and len(entries) > 1
    notes = [skip("the order of the list", UNSTATED)] if is_doubtful else []
    return entries[::-1] if direction < 0 else entries, notes


def direction_in_time(records: list[Any]) -> int:
    """Return 1 if every record has a time and they rise, -1 if they fall, and otherwise 0."""
    times = []
    for record in records:
        if type(time := get(record, *TIME_PATHS)) not in (int, float, str):
            return 0
        times.append((time, 0) if isinstance(time, str) else ("", time))
    steps = {(a < b) - (a > b) for a, b in pairwise(times)} - {0}
    return steps.pop() if len(steps) == 1 else 0


def _direction_of_calls(entries: list[Any]) -> int:
    """A call comes before its result, so the first id that is seen as both decides."""
    seen: dict[str, int] = {}
    for entry in entries:
        for call_id, side in _call_ids(entry):
            if call_id and seen.setdefault(call_id, side) != side:
                return seen[call_id]
    return 0


def _call_ids(entry: Any) -> list[tuple[str, int]]:
    """Return the ids that an entry holds, with 1 for a call and -1 for a result."""
    is_result = get_text(entry, "type").endswith("_output") or get(entry, "role") == "tool"
    own = (get_text(entry, "call_id", "tool_call_id"), -1 if is_result else 1)
    return [own, *((get_text(call, "id"), 1) for call in get_list(entry, "tool_calls"))]


def _direction_of_turns(entries: list[Any]) -> int:
    """Instructions come first, a reply never does, and reasoning directly precedes its reply."""
    turns = [get_text(entry, "role", "type") for entry in entries]

    def faults(turns: list[str]) -> int:
        stranded = sum(
            pair in (("reasoning", "user"), ("assistant", "reasoning")) for pair in pairwise(turns)
        )
        return stranded + (turns[0] == "assistant") + (turns[-1] in ("system", "developer"))

    difference = faults(turns[::-1]) - faults(turns) if turns else 0
    return (difference > 0) - (difference < 0)
