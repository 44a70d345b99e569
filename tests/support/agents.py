"""A person's own agent, calling the endpoint's views with the worker's part done in-process."""

import json
from unittest.mock import patch

from asgiref.sync import sync_to_async
from django.test import Client

from course.endpoint import answering, keys
from tests.support.provider import say

ROOM = {"type": "object", "properties": {"room": {"type": "string"}}, "required": ["room"]}
SEATS = {"name": "count_seats", "description": "Count a room's seats.", "parameters": ROOM}
TOOLS = [{"type": "function", "function": SEATS}]


def user(text):
    return {"role": "user", "content": text}


def results_for(message, text="42 seats"):
    calls = message.get("tool_calls", ())
    return [{"role": "tool", "tool_call_id": call["id"], "content": text} for call in calls]


class Agent:
    def __init__(self, owner, provider):
        self.key, self.provider = keys.issue(owner), provider

    def post(self, body, path="/v1/chat/completions", **headers):
        @sync_to_async
        def ask(name, call, owner):
            return answering.answer(call, lambda: False)

        data = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {self.key}"} | headers
        with patch("course.jobs.direct.ask", ask):
            client = Client(enforce_csrf_checks=True)
            return client.post(path, data, "application/json", headers=headers)

    def ask(self, messages, reply=None, run="", **fields):
        """Have the provider answer with `reply`, and return the message that the client gets."""
        self.provider.script.append(reply or say("Hi"))
        messages = [user(messages)] if isinstance(messages, str) else messages
        body = {"model": "default", "messages": messages, **fields}
        response = self.post(body, x_leanwall_run=run)
        assert response.status_code == 200, response.text
        return response.json()["choices"][0]["message"]

    def error(self, **fields):
        """The status and the error that a call is refused with."""
        response = self.post({"model": "default", "messages": [user("Hello")], **fields})
        return response.status_code, response.json()["error"]
