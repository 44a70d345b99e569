"""Tool calls for a model without native ones: its reply is constrained to a JSON schema.

One rule derives the constraint for every arm. The model may call any tool that applies in the
world's present state, choosing among the values on its wall, or it may answer in words.
"""

import json
from collections.abc import Sequence

from course.agent.scenario import Context, Tool
from course.lib.textfiles import replace_surrogates_in
from course.wall.blocks import Wall
from course.wall.transcript import Call, Iteration, Reply
from course.wall.wire import Json

WORDS = "say"


def constraint(tools: Sequence[Tool], context: Context, wall: Wall) -> Json:
    defined = {p.block.tool for p in wall.placements if p.block.kind == "tool"}
    schemas = {t.name: _narrowed(t, context, wall.text) for t in tools if t.name in defined}
    schemas[WORDS] = _object(text={"type": "string", "maxLength": 300})
    options = [_object(tool={"const": name}, arguments=schema) for name, schema in schemas.items()]
    json_schema = {"name": "decision", "schema": {"anyOf": options}}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}}


def read(reply: Reply, iteration: Iteration) -> tuple[str, tuple[Call, ...]]:
    """What the model said in words, and what it called."""
    if "response_format" not in iteration.parameters:
        return reply.text, reply.calls
    try:
        decision = replace_surrogates_in(json.loads(reply.text))
        if decision["tool"] == WORDS:
            return decision["arguments"]["text"], ()
        return "", (Call(decision["tool"], json.dumps(decision["arguments"])),)
    except (ValueError, KeyError, TypeError):  # The output limit can cut even constrained JSON.
        return "", (Call("", reply.text),)


def on_wall(tool: Tool, context: Context, wall_text: str) -> dict[str, list[str]]:
    """The tool's candidate values that the agent can see. With none in sight, it may guess."""
    candidates = tool.choices(tool.subject(context)).items()
    seen = {name: [value for value in values if value in wall_text] for name, values in candidates}
    return {name: values for name, values in seen.items() if values}


def _narrowed(tool: Tool, context: Context, wall_text: str) -> Json:
    schema = _with_choices(tool.schema, on_wall(tool, context, wall_text))
    for name, length in tool.lengths(tool.subject(context)).items():
        schema["properties"][name] = schema["properties"][name] | {
            "minItems": length,
            "maxItems": length,
        }
    return schema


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
