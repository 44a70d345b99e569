"""A scripted OpenAI-compatible server. Requests reach it through real litellm."""

import json
import re
import threading
from dataclasses import dataclass, field

from tests.support.loopback import LoopbackServer, send

KEY = "sk-placeholder-0123456789"


@dataclass
class Fault:
    status: int
    message: str = "Something went wrong"
    headers: dict = field(default_factory=dict)


CUT = object()


def say(text):
    return {"role": "assistant", "content": text}


def call(tool, arguments=None, /, **named):
    written = json.dumps(named) if arguments is None else arguments
    function = {"name": tool, "arguments": written}
    calls = [{"id": f"id_{tool}", "type": "function", "function": function}]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def book_a_venue(body):
    """Books well from a short wall, and up a staircase from a long one."""
    messages = body["messages"]
    results = [message["content"] for message in messages if message["role"] == "tool"]
    if not results:
        can_filter = "accessible" in body["tools"][0]["function"]["parameters"]["properties"]
        extra = {"accessible": True} if can_filter else {}
        return call("search_venues", city="Molde", capacity=30, **extra)
    if len(results) < 3:
        return call(("get_availability", "get_pricing")[len(results) - 1])
    is_brief = "Catering:" not in results[0]
    venues = [line for line in results[0].split("\n") if " seats " in line]
    chosen = next((v for v in venues if ("is wheelchair" in v) == is_brief), venues[0])
    date = re.search(r"\d{4}-\d\d-\d\d", messages[1]["content"])[0]
    return call("book_venue", venue=re.search(r"V\d", chosen)[0], date=date)


class Provider(LoopbackServer):
    """Answers from `script` while it lasts, then from `behaviour`. Clear `open` to make it hang."""

    def __init__(self):
        self.received = []
        self.script = []
        self.behaviour = book_a_venue
        self.window = None
        self.headers_to_send = {}
        self.open = threading.Event()
        self.open.set()

    @property
    def environment(self):
        return {
            "LEANWALL_MODEL": "openai/scripted",
            "LEANWALL_API_BASE": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
        }

    def handle(self, request):
        body = json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        self.received.append(body)
        self.open.wait(30)
        answer = self.script.pop(0) if self.script else self.behaviour(body)
        as_json = {"Content-Type": "application/json"}
        if answer is CUT:
            send(request, 200, b'{"choices": [{"mess', as_json, length=500)
        elif isinstance(answer, Fault):
            error = json.dumps({"error": {"message": answer.message}}).encode()
            send(request, answer.status, error, as_json | answer.headers)
        else:
            completion = json.dumps(self._completion(body, answer)).encode()
            send(request, 200, completion, as_json | self.headers_to_send)

    def _completion(self, body, message):
        read = min(len(json.dumps(body["messages"])) // 3, self.window or 10**9)
        return {
            "id": "scripted",
            "object": "chat.completion",
            "created": 1,
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": read, "completion_tokens": 20, "total_tokens": read + 20},
        }
