"""Tool calls for a model that knows none: the reply is held to a JSON schema.

One rule derives the constraint for every arm. The model may call any tool that applies in the
world's present state, choosing among the values on its wall, or it may answer in words.
"""

import json
from collections.abc import Sequence

from course.agent.scenario import Agent, Tool, World
from course.wall.blocks import Block, Wall
from course.wall.transcript import Call, Iteration, Reply
from course.wall.wire import Json

WORDS = "say"


def cue(agent: Agent, tools: Sequence[Tool]) -> list[Block]:
    """A small model needs a last line that names the next step."""
    step = " or ".join(tool.cue or f"call {tool.name}" for tool in tools) or agent.cue
    id = f"cue:{'+'.join(tool.name for tool in tools) or agent.name}"
    return [Block(id, "cue", f"Next step: {step}.", title="Next step")] if step else []


def constraint(tools: Sequence[Tool], world: World, wall: Wall) -> Json:
    defined = {p.block.tool for p in wall.placements if p.block.kind == "tool"}
    schemas = {
        tool.name: _narrowed(tool, world, wall.text) for tool in tools if tool.name in defined
    }
    schemas[WORDS] = _object(text={"type": "string", "maxLength": 300})
    options = [
        _object(tool={"const": name}, arguments=schema)
        for name, schema in schemas.items()
        if schema
    ]
    json_schema = {"name": "decision", "schema": {"anyOf": options}}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}}


def read(reply: Reply, iteration: Iteration) -> tuple[str, tuple[Call, ...]]:
    """What the model said in words, and what it called."""
    if "response_format" not in iteration.parameters:
        return reply.text, reply.calls
    try:
        decision = json.loads(reply.text)
        if decision["tool"] == WORDS:
            return decision["arguments"]["text"], ()
        return "", (Call(decision["tool"], json.dumps(decision["arguments"])),)
    except (ValueError, KeyError, TypeError):  # The output limit can cut even constrained JSON.
        return "", (Call("", reply.text),)


def on_wall(tool: Tool, world: World, wall_text: str) -> dict[str, list[str]]:
    """The tool's candidate values that the agent can actually see."""
    return {
        name: [value for value in values if value in wall_text]
        for name, values in tool.choices(world).items()
    }


def _narrowed(tool: Tool, world: World, wall_text: str) -> Json | None:
    """None when the wall holds no value for something the tool requires."""
    choices = on_wall(tool, world, wall_text)
    return _with_choices(tool.schema, choices) if all(choices.values()) else None


def _with_choices(schema: Json, choices: dict[str, list[str]]) -> Json:
    if "items" in schema:
        return schema | {"items": _with_choices(schema["items"], choices)}
    if "properties" not in schema:
        return schema
    properties = {
        name: {"enum": choices[name]} if name in choices else _with_choices(inner, choices)
        for name, inner in schema["properties"].items()
    }
    return schema | {"properties": properties}


def _object(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
