"""The least that could do each job, as ASGI applications."""

import asyncio
import json
import os
import re
from typing import Any

_listeners: set[asyncio.Queue[bytes]] = set()
_answered: list[None] = []


async def _body(receive: Any) -> bytes:
    body = b""
    while True:
        message = await receive()
        body += message.get("body", b"")
        if not message.get("more_body"):
            return body


async def _reply(send: Any, body: bytes = b"{}") -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await send({"type": "http.response.body", "body": body})


async def broadcaster(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """Passes each step to every stream. It checks nobody and stores nothing."""
    if scope["path"] == "/live/":
        _listeners.add(inbox := asyncio.Queue[bytes]())
        await send({"type": "http.response.start", "status": 200, "headers": []})
        while True:
            await send({"type": "http.response.body", "body": await inbox.get(), "more_body": True})
    body = await _body(receive)
    if scope["path"].endswith("/drive/") and b"step=" in body:
        event = b'data: talk\ndata: {"step": %s}\n\n' % body.rpartition(b"step=")[2]
        for inbox in _listeners:
            inbox.put_nowait(event)
    await _reply(send)


async def model(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """An OpenAI-compatible model that books a venue after LATENCY seconds. GET counts calls."""
    body = await _body(receive)
    if not body:
        return await _reply(send, b"%d" % len(_answered))
    _answered.append(None)
    await asyncio.sleep(float(os.environ.get("LATENCY", 0)))
    messages = json.loads(body)["messages"]
    date = re.search(rb"\d{4}-\d\d-\d\d", body)
    steps = [
        ("search_venues", {"city": "Molde", "capacity": 30}),
        ("get_availability", {}),
        ("get_pricing", {}),
        ("book_venue", {"venue": "V1", "date": date[0].decode() if date else "2026-03-12"}),
    ]
    # smolagents hands results back as a user's words.
    said = ((m["role"], str(m.get("content"))) for m in messages)
    done = sum(role == "tool" or (role == "user" and "Observation:" in text) for role, text in said)
    name, arguments = steps[min(done, len(steps) - 1)]
    return await _complete(send, body, _calling(f"call{done}", name, arguments))


async def seat_counter(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """A model that calls count_seats, and then answers with the tool's own words."""
    body = await _body(receive)
    if not (result := re.search(rb"Fjord has \d+ seats", body)):
        message = _calling("call0", "count_seats", {"room": "Fjord"})
    elif b'"final_answer"' in body:  # smolagents takes its answer only through this tool.
        message = _calling("call1", "final_answer", {"answer": result[0].decode()})
    else:
        message = {"role": "assistant", "content": result[0].decode()}
    return await _complete(send, body, message)


def _calling(id: str, name: str, arguments: object) -> dict[str, Any]:
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": id, "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


async def _complete(send: Any, body: bytes, message: dict[str, Any]) -> None:
    read = len(body) // 3
    usage = {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20}
    ending = "tool_calls" if "tool_calls" in message else "stop"
    choice = {"index": 0, "message": message, "finish_reason": ending}
    completion = {"id": "x", "object": "chat.completion", "created": 1, "model": "instant"}
    await _reply(send, json.dumps(completion | {"choices": [choice], "usage": usage}).encode())
