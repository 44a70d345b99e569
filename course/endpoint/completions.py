"""A reply as a chat completion, whole or in chunks."""

import json
import secrets
import time
from collections.abc import Iterator

from course.wall.blocks import Wall
from course.wall.tokens import count_tokens
from course.wall.transcript import Call, Reply
from course.wall.wire import Json


def completion_of(reply: Reply, wall: Wall, model: str) -> Json:
    message: Json = {"role": "assistant", "content": reply.text or (None if reply.calls else "")}
    if reply.calls:
        message["tool_calls"] = list(map(_tool_call, reply.calls))
    if reply.reasoning:
        message["reasoning_content"] = reply.reasoning
    ending = "length" if reply.truncated else "tool_calls" if reply.calls else "stop"
    return {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": _usage(reply, wall),
    }


def as_events(completion: Json, *, with_usage: bool) -> str:
    """The completion as a stream of server-sent events."""
    (choice,) = completion["choices"]
    head = {name: completion[name] for name in ("id", "created", "model")}
    head["object"] = "chat.completion.chunk"
    steps = [{"delta": delta, "finish_reason": None} for delta in _deltas(choice["message"])]
    steps.append({"delta": {}, "finish_reason": choice["finish_reason"]})
    chunks = [head | {"choices": [{"index": 0, **step}]} for step in steps]
    if with_usage:
        chunks.append(head | {"choices": [], "usage": completion["usage"]})
    return "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))


def _deltas(message: Json) -> Iterator[Json]:
    yield {name: value for name, value in message.items() if name != "tool_calls"}
    for index, call in enumerate(message.get("tool_calls", ())):
        yield {"tool_calls": [{"index": index, **call}]}


def _tool_call(call: Call) -> Json:
    function = {"name": call.tool, "arguments": call.arguments}
    return {"id": call.id, "type": "function", "function": function}


def _usage(reply: Reply, wall: Wall) -> Json:
    """Some clients insist on usage, so it is counted where the provider reported none."""
    read, written = reply.prompt_tokens, reply.completion_tokens or 0
    if read is None:
        read = wall.tokens
        written = sum(map(count_tokens, (reply.text, *(call.arguments for call in reply.calls))))
    return {
        "prompt_tokens": read,
        "completion_tokens": written,
        "total_tokens": read + written,
        "prompt_tokens_details": {"cached_tokens": reply.cached_tokens},
    }
