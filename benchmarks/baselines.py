"""The least that could do each job, as ASGI applications."""

import asyncio
import json
import os
from typing import Any

_listeners: set[asyncio.Queue[bytes]] = set()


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
    """An OpenAI-compatible model that books a venue, after LATENCY seconds."""
    body = await _body(receive)
    if not body:
        return await _reply(send)
    await asyncio.sleep(float(os.environ.get("LATENCY", 0)))
    steps = [
        ("search_venues", {"city": "Molde", "capacity": 30}),
        ("get_availability", {}),
        ("get_pricing", {}),
        ("book_venue", {"venue": "V1", "date": "2026-03-12"}),
    ]
    messages = json.loads(body)["messages"]
    done = sum(
        m["role"] == "tool" or "Observation:" in str(m["content"])[:200]
        for m in messages
        if "content" in m
    )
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
