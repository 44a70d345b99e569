"""A wall as the request that is handed to the model.

Transcripts store walls, not requests, so this mapping is part of the stored format. To change
what is sent, add a protocol.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from course.wall.blocks import Placement, Wall

Protocol = Literal["native", "constrained"]
"""`native` uses the provider's tool calls. `constrained` lists the tools as text and has the
reply follow a JSON schema, for models whose chat template knows no tools."""

Json = dict[str, Any]
SYSTEM_KINDS = ("instruction", "tool", "document", "fragment")


@dataclass(frozen=True)
class Request:
    messages: list[Json]
    tools: list[Json] = field(default_factory=list)
    parameters: Json = field(default_factory=dict)

    def to_json(self) -> Json:
        return asdict(self)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(vars(self), sort_keys=True).encode()).hexdigest()


def to_request(
    wall: Wall, protocol: Protocol = "native", parameters: Json | None = None
) -> Request:
    messages: list[Json] = []
    tools: list[Json] = []
    call_ids: dict[str, str] = {}
    for placement in wall.placements:
        block = placement.block
        native = protocol == "native" and not placement.repeated
        if native and block.kind == "tool":
            tools.append({"type": "function", "function": _definition(placement)})
        elif native and block.kind == "call":
            call_ids[block.id] = block.call_id or block.id
            _add_call(messages, call_ids[block.id], placement)
        elif native and block.kind == "result" and block.parent in call_ids:
            answer = {"tool_call_id": call_ids[block.parent], "content": placement.text}
            messages.append({"role": "tool", **answer})
        else:
            _add_text(messages, _role(placement), placement.text)
    return Request(messages, tools, parameters or {})


def _definition(placement: Placement) -> Json:
    try:
        definition = json.loads(placement.text)
    except ValueError:
        definition = None
    if isinstance(definition, dict):
        return definition
    return {"name": placement.block.tool or placement.block.id, "description": placement.text}


def _role(placement: Placement) -> str:
    if placement.repeated:
        return "user"
    if placement.block.kind in SYSTEM_KINDS:
        return "system"
    return "assistant" if placement.block.kind in ("assistant", "call") else "user"


def _add_text(messages: list[Json], role: str, text: str) -> None:
    # Many chat templates refuse two turns of one role in a row.
    if messages and messages[-1]["role"] == role:
        earlier = messages[-1].get("content")
        messages[-1]["content"] = f"{earlier}\n\n{text}" if earlier else text
    else:
        messages.append({"role": role, "content": text})


def _add_call(messages: list[Json], call_id: str, placement: Placement) -> None:
    if not messages or messages[-1]["role"] != "assistant":
        messages.append({"role": "assistant"})
    function = {"name": placement.block.tool, "arguments": placement.text}
    call = {"id": call_id, "type": "function", "function": function}
    messages[-1].setdefault("tool_calls", []).append(call)
