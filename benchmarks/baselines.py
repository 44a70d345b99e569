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
    call = {
        "id": f"call{done}",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }
    message = {"role": "assistant", "content": None, "tool_calls": [call]}
    usage = {
        "prompt_tokens": len(body) // 3,
        "completion_tokens": 20,
        "total_tokens": len(body) // 3 + 20,
    }
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls"}
    completion = {"id": "x", "object": "chat.completion", "created": 1, "model": "instant"}
    return await _reply(
        send, json.dumps(completion | {"choices": [choice], "usage": usage}).encode()
    )
