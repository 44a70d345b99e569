"""SWE-agent's trajectories. `history` has every message whole, and each step has its true wall."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from course.wall.formats.builder import Builder
from course.wall.formats.messages.dialects import dialect_of, read_messages
from course.wall.formats.parts import parts_of
from course.wall.formats.records import each_recognised
from course.wall.formats.values import get, get_list, get_text, parsed

Turn = list[Any]
"""A reply, and the messages between it and the next."""


def recognise(records: list[Any]) -> str:
    return "swe-agent" if any(map(_is_trajectory, records)) else ""


def read(records: list[Any]) -> Iterator[Builder]:
    return each_recognised(records, _is_trajectory, _attempts)


def _attempts(record: Any) -> Iterator[Builder]:
    return map(_attempt, get_list(record, "attempts") or [record])


def _is_trajectory(record: Any) -> bool:
    return any(map(dialect_of, get_list(record, "history")[:1]))


def _attempt(record: Any) -> Builder:
    log = Builder(model=get_text(parsed(get(record, "replay_config")), "agent.model.name"))
    opening, *turns = _turns(get_list(record, "history"))
    log.add_parts(*parts_of(read_messages(opening)))
    steps = get_list(record, "trajectory")
    walls = _recorded_walls(steps)
    waiting, has_queries = deque(turns), any(get(step, "query") for step in steps)
    for step, wall in zip(steps, walls, strict=True):
        # A reply that was asked for again has a step, but is left out of the history.
        is_next = waiting and (len(steps) <= len(turns) or _is_of(step, waiting[0]))
        turn = waiting.popleft() if is_next else []
        if not wall and (has_queries or not (turn or get(step, "response"))):
            log.skip("step that ended the run", "no model made it")
            continue
        if wall:
            log.send(parts_of(read_messages(wall)))
        log.add(*read_messages(_completed(turn, step)))
    for turn in waiting:
        log.add(*read_messages(turn))
    return log


def _turns(history: list[Any]) -> list[Turn]:
    """Split a history before each reply. A demonstration's replies came from no call."""
    turns: list[Turn] = [[]]
    for entry in history:
        if get(entry, "role") == "assistant" and not get(entry, "is_demo"):
            turns.append([])
        turns[-1].append(entry)
    return turns


def _recorded_walls(steps: list[Any]) -> list[list[Any]]:
    """Before version 1.1, a step had no `query`, and its `messages` were the next step's wall."""
    return [
        list(filter(None, get_list(step, "query") or get_list(before, "messages")))
        for before, step in zip([None, *steps], steps, strict=False)
    ]


def _is_of(step: Any, turn: Turn) -> bool:
    return get_text(step, "response").strip() == get_text(turn[0], "content").strip()


def _completed(turn: Turn, step: Any) -> Turn:
    """The history can lack the last step, or its output."""
    reply = {"role": "assistant", "content": get(step, "response"), "action": get(step, "action")}
    turn = turn or [reply]
    if len(turn) > 1 or not (output := get(step, "observation")):
        return turn
    return [*turn, {"role": "tool", "content": output}]
