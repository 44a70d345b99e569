"""Calls that a model wrote in its words, whose output came back as the user's next message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from course.wall.formats.parts import Message, Part
from course.wall.formats.values import get, get_list, get_text, parsed

# Each pattern also ends at the end of the text, so that an unclosed one takes no further search.
COMMANDS = (
    re.compile(r"```mswea_bash_command\s*\n(?P<body>.*?)(?:\n```|\Z)", re.DOTALL),
    re.compile(r"<mswea_bash_command>(?P<body>.*?)(?:</mswea_bash_command>|\Z)", re.DOTALL),
)
LAST_WORDS = (
    re.compile(r"<tool_call>(?P<body>.*?)(?:</tool_call>|\Z)", re.DOTALL),
    re.compile(r"<function=(?P<tool>[\w.-]{1,64})>(?P<body>.*?)(?:</function>|\Z)", re.DOTALL),
    re.compile(r"^Action: *(?P<tool>[^\n]{1,64})\nAction Input:(?P<body>.*)", re.DOTALL | re.M),
)
"""People also write about these, so they count only as a reply's last words."""
BASH = re.compile(r"```bash\s*\n(?P<body>.*?)(?:\n```|\Z)", re.DOTALL)
FENCE = re.compile(r"```[^\n`]{0,40}\n(?P<body>.*?)(?:\n```|\Z)", re.DOTALL)
WRAPPED_OUTPUT = ("<returncode>", "<exception>")

Found = tuple[int, int, Part]


def calls_in(text: str) -> list[Part]:
    """Return the calls in a reply from an agent that is known to write them in words."""
    found = _find(text, [], has_shell=True) or [_call(m) for m in FENCE.finditer(text)][-1:]
    return [call for _, _, call in found]


def with_written_calls(read: Sequence[tuple[Any, Message]]) -> list[Message]:
    """Split the calls from their replies. Each message comes with the entry it was read from."""
    parts = [part for _, message in read for part in message.parts]
    if any(part.kind == "call" for part in parts):
        return [message for _, message in read]
    has_shell = any(p.kind == "user" and p.text.startswith(WRAPPED_OUTPUT) for p in parts)
    messages, awaits_output = [], False
    for entry, message in read:
        split = message.parts
        if message.is_reply or get(entry, "role") == "assistant":
            split = [new for part in split for new in _split(part, _declared(entry), has_shell)]
        elif awaits_output:
            split = [replace(p, kind="result") if p.kind == "user" else p for p in split]
        awaits_output = any(part.kind == "call" for part in split)
        messages.append(replace(message, parts=split))
    return messages


def _declared(entry: Any) -> list[tuple[str, str]]:
    """Return the tool and command of each action that the agent itself found in a reply."""
    if command := get_text(entry, "action").strip():  # SWE-agent's commands are its tools.
        return [(command.split(maxsplit=1)[0][:64], command)]
    commands = (get_text(action, "command").strip() for action in get_list(entry, "extra.actions"))
    return [("bash", command) for command in commands if command]


def _split(part: Part, declared: list[tuple[str, str]], has_shell: bool) -> Iterator[Part]:
    found = _find(part.text, declared, has_shell=has_shell) if part.kind == "assistant" else []
    if not found:
        yield part
        return
    done = 0
    for start, end, call in found:
        yield Part("assistant", part.text[done:start].strip())
        yield call
        done = end
    yield replace(part, text=part.text[done:].strip())


def _find(text: str, declared: list[tuple[str, str]], *, has_shell: bool) -> list[Found]:
    if declared:
        return _find_declared(text, declared)
    for pattern in (*COMMANDS, *([BASH] if has_shell else [])):
        if matches := list(pattern.finditer(text)):
            return list(map(_call, matches))
    for pattern in LAST_WORDS:
        if (matches := list(pattern.finditer(text))) and not text[matches[-1].end() :].strip():
            return list(map(_call, matches))
    return []


def _find_declared(text: str, declared: list[tuple[str, str]]) -> list[Found]:
    """A call is the fence around its command. A reworded command has no place, and goes last."""
    wrappers = {m["body"].strip(): m.span() for p in (FENCE, *COMMANDS) for m in p.finditer(text)}
    found: list[Found] = []
    for tool, command in declared:
        at = text.rfind(command)
        start, end = wrappers.get(command, (at, at + len(command)))
        if start < (found[-1][1] if found else 0):
            start = end = len(text)
        call = Part("call", text[start:end] or command, tool=tool, title=command[:2000])
        found.append((start, end, replace(call, is_written=True)))
    return found


def _call(match: re.Match[str]) -> Found:
    body, tool = match["body"].strip(), match.groupdict().get("tool", "").strip()
    if match[0].startswith("<tool_call>"):
        named = re.match(r"<function=([\w.-]+)>", body)
        tool = named[1] if named else get_text(parsed(body), "name") or "tool"
    title = f"{tool}({body[:2000]})" if tool else body[:2000]
    call = Part("call", match[0], tool=tool or "bash", title=title, is_written=True)
    return match.start(), match.end(), call
