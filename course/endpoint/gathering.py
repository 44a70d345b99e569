"""One call of an outside agent, as the next iteration of its run's transcript.

The call's messages become a wall, and the model is sent that wall's request. So the cockpit shows
what was sent, and a provider gets back the fields that it insists on, even if a client drops them.
"""

import secrets
from dataclasses import replace
from datetime import date

from course.agent import decoding
from course.agent.models import Model
from course.agent.toolbox import provider_fields_of
from course.endpoint.chat_request import ChatRequest
from course.endpoint.errors import ApiError
from course.wall.blocks import Wall
from course.wall.formats.builder import Builder
from course.wall.formats.messages import chat as chat_format
from course.wall.formats.parts import NOT_SENT, Message, Part, parts_of
from course.wall.formats.tools import read_tools
from course.wall.transcript import Iteration, Origin, Reply, Transcript
from course.wall.wire import Json, Protocol

TITLE_LENGTH = 80


def new_transcript(chat: ChatRequest, model: Model, name: str) -> Transcript:
    """Its title is the name that the client gave the run, or else the start of its task."""
    task = next((m.content for m in chat.messages if m.role == "user" and m.content), "")
    title = " ".join("".join(c if c.isprintable() else " " for c in (name or task)[:1000]).split())
    if len(title) > TITLE_LENGTH:
        title = title[:TITLE_LENGTH].rsplit(" ", 1)[0] + " …"
    origin = Origin("live", model.title, date.today().isoformat())
    return Transcript(title or "A run of your agent", origin)


class Turn:
    """A call that has its wall, and waits for its reply."""

    def __init__(self, earlier: Transcript, chat: ChatRequest, model: Model, parameters: Json):
        self._earlier, self._log = earlier, Builder.resume(earlier)
        messages, tools = chat.conversation["messages"], chat.conversation["tools"]
        spoken = parts_of(message for entry in messages for message in chat_format.read(entry))
        self._log.send([*read_tools(tools), *spoken])
        if all(placement.block.kind == "tool" for placement in self._log.wall):
            raise ApiError(400, "invalid_value", "Every message is empty.", "messages")
        if any(message.name and message.role != "tool" for message in chat.messages):
            self._log.skip('a message\'s "name"', NOT_SENT)
        protocol: Protocol = "chat-constrained" if model.file else model.protocol
        self.iteration = Iteration(Wall(self._log.wall), protocol=protocol, parameters=parameters)

    def transcript_with(self, reply: Reply, decision: Reply) -> Transcript:
        """`reply` is as the model sent it, and `decision` as the client gets it."""
        known = len(self._log.blocks)
        calls = (Part("call", c.arguments, tool=c.tool, call_id=c.id) for c in decision.calls)
        self._log.add(Message([Part("assistant", decision.text), *calls], is_reply=True))
        built, by_id = self._log.transcript(""), {call.id: call for call in decision.calls}
        made = (
            replace(block, provider_fields=provider_fields_of(reply, by_id.get(block.call_id)))
            for block in built.blocks[known:]
        )
        last = built.iterations[-1]
        grown = replace(self._earlier, blocks=(*built.blocks[:known], *made), skipped=built.skipped)
        iteration = replace(self.iteration, wall=last.wall, decision=last.decision)
        return grown.with_iteration(iteration, reply)


def decision_in(reply: Reply, *, is_constrained: bool) -> Reply:
    """The reply as a client expects it: words, and calls that each have a tool and an id."""
    words, calls = decoding.decision_in(reply.text) if is_constrained else (reply.text, reply.calls)
    if is_constrained and not all(call.tool for call in calls):
        words = reply.text  # The output limit cut it off.
    named = (replace(c, id=c.id or f"call_{secrets.token_hex(12)}") for c in calls if c.tool)
    return replace(reply, text=words, calls=tuple(named))
