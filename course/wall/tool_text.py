"""Write a request's tools, calls and results as text, for a model with no native tool calls.

This is the `chat-constrained` protocol. Stored walls rebuild their requests by it, so never change
what it writes: add a protocol.
"""

import json
from typing import Any

Message = dict[str, Any]

WORDS = "say"
"""The name under which a constrained reply answers in words."""
TOOLS = 'You have these tools. Reply with {"tool": NAME, "arguments": {...}}.'
ROLES = {"developer": "system", "tool": "user"}


def write_out(messages: list[Message], tools: list[Message], parameters: Message) -> list[Message]:
    """With `tools`, `parameters` must hold the constraint from `decoding.for_definitions`."""
    calls = (call for message in messages for call in message.get("tool_calls", ()))
    names = {call["id"]: call["function"]["name"] for call in calls}
    turns = [(ROLES.get(m["role"], m["role"]), _text(m, names)) for m in messages]
    if tools:
        first = next((n for n, (role, _) in enumerate(turns) if role != "system"), len(turns))
        turns.insert(first, ("system", "\n".join([TOOLS, *map(_definition, tools)])))
        turns.append(("user", _cue(parameters)))
    written: list[Message] = []
    for role, text in turns:  # Many chat templates refuse two turns of one role in a row.
        if written and written[-1]["role"] == role:
            written[-1]["content"] += f"\n\n{text}"
        else:
            written.append({"role": role, "content": text})
    return written


def _definition(tool: Message) -> str:
    shown = {
        k: v for k, v in tool["function"].items() if k in ("name", "description", "parameters")
    }
    return json.dumps(shown, ensure_ascii=False)


def _text(message: Message, names: dict[str, str]) -> str:
    words = message.get("content") or ""
    if message["role"] == "tool":
        return f"Result of {names.get(message['tool_call_id'], 'a call')}: {words}"
    calls = (
        f'{{"tool": {json.dumps(function["name"])}, "arguments": {function["arguments"] or "{}"}}}'
        for function in (call["function"] for call in message.get("tool_calls", ()))
    )
    return "\n".join(filter(None, (words, *calls)))


def _cue(parameters: Message) -> str:
    """Name the steps that the constraint allows, as the cue on a lab's wall does."""
    options = parameters["response_format"]["json_schema"]["schema"]["anyOf"]
    names = (option["properties"]["tool"]["const"] for option in options)
    steps = (f'use the tool "{WORDS}" to finish' if n == WORDS else f"call {n}" for n in names)
    return f"Next step: {', or '.join(steps)}."
