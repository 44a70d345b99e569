"""The Gemini CLI's sessions: one document, or lines that add, amend and rewind messages."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from course.wall.blocks import Placement
from course.wall.formats import content
from course.wall.formats.builder import REWOUND, Builder
from course.wall.formats.messages import gemini
from course.wall.formats.parts import NOT_SENT, UNKNOWN, Message, Part, parts_of, skip
from course.wall.formats.usage import reported
from course.wall.formats.values import as_object, get, get_list, get_text

COMMAND = re.compile(r"/[a-z-]+(\s|$)")
"""The CLI itself answers a slash command."""


def recognise(records: list[Any]) -> str:
    is_session = any(_is_header(r) or get(r, "type") == "gemini" for r in records[:50])
    return "gemini-cli" if is_session else ""


def read(records: list[Any]) -> Iterator[Builder]:
    sessions: list[list[Any]] = [[]]
    for record in records:
        if _is_header(record) and record["sessionId"] != get(
            next(iter(sessions[-1]), None), "sessionId"
        ):
            sessions.append([])
        sessions[-1] += [record, *get_list(record, "messages")]
    return map(_session, sessions)


def _is_header(record: Any) -> bool:
    return {"sessionId", "projectHash"} <= as_object(record).keys()


def _session(records: list[Any]) -> Builder:
    log = Builder()
    before: dict[str, Sequence[Placement]] = {}
    answered: set[str] = set()
    for record in _amended(records):
        if _is_header(record):
            log.subagent = get_text(record, "sessionId") if record.get("kind") == "subagent" else ""
        elif target := get_text(record, "$rewindTo"):
            log.rebuild(before.get(target, ()), REWOUND)
        elif history := get_list(record, "$set.messages"):
            known: set[str] = set()
            messages = [message for each in history for message in _messages(each, known)]
            if log.model_calls:
                log.send(parts_of(messages))
            else:
                log.rebuild((), REWOUND)
                log.add(*messages)
        elif get(record, "$set") is None:
            before[get_text(record, "id")] = log.wall
            log.add(*_messages(record, answered))
    return log


def _amended(records: list[Any]) -> list[Any]:
    """A message is written again whenever it changes. Keep its last form, in its first place."""
    return list({get_text(r, "id") or n: r for n, r in enumerate(records)}.values())


def _messages(record: Any, answered: set[str]) -> list[Message]:
    """`answered` holds the ids of the results so far, as later versions record each one twice."""
    kind = get_text(record, "type")
    if kind not in ("user", "gemini"):
        reason = NOT_SENT if kind in ("info", "warning", "error") else UNKNOWN
        return [Message([skip(f"{kind or next(iter(as_object(record)), '')} record", reason)])]
    said = _parts("user" if kind == "user" else "model", get_list(record, "content"))
    if kind == "user":
        if len(said) == 1 and said[0].kind == "user" and COMMAND.match(said[0].text):
            return [Message([skip("slash command", NOT_SENT)])]
        return [Message([p for p in said if not (p.call_id and p.call_id in answered)])]
    thoughts = [[get(t, "subject"), get(t, "description")] for t in get_list(record, "thoughts")]
    uses = get_list(record, "toolCalls")
    calls = [
        content.call(get_text(u, "name"), get(u, "args") or {}, get_text(u, "id")) for u in uses
    ]
    words = [part for part in said if part.kind != "call" or not calls]
    results = [part for use in uses for part in _results(use)]
    answered.update(part.call_id for part in results)
    usage = reported(get(record, "tokens"), get_text(record, "model"))
    reply = [*map(content.reasoning, thoughts), *words, *calls]
    return [Message(reply, is_reply=True, usage=usage), Message(results)]


def _results(use: Any) -> list[Part]:
    output = get_list(use, "result")
    if any(get(item, "functionResponse") for item in output):
        return _parts("user", output)
    return [content.result(output, get_text(use, "id"), get_text(use, "name"))] if output else []


def _parts(role: str, items: list[Any]) -> list[Part]:
    return parts_of(gemini.read({"role": role, "parts": items}))
