"""Tool calls for a model without native ones: its reply is constrained to a JSON schema.

One rule derives the constraint for every arm. The model may call any tool that applies in the
world's present state, choosing among the values on its wall, or it may answer in words.
"""

import json
from collections.abc import Sequence
from typing import Any

from course.agent.scenario import Context, Tool
from course.lib.errors import BadInputError
from course.lib.textfiles import replace_surrogates_in
from course.wall.blocks import Wall
from course.wall.tool_text import WORDS
from course.wall.transcript import Call, Iteration, Reply
from course.wall.wire import Json


def constraint(tools: Sequence[Tool], context: Context, wall: Wall) -> Json:
    defined = {p.block.tool for p in wall.placements if p.block.kind == "tool"}
    schemas = {t.name: _narrowed(t, context, wall.text) for t in tools if t.name in defined}
    schemas[WORDS] = _object(text={"type": "string", "maxLength": 300})
    return _one_of(schemas)


def for_definitions(tools: Sequence[Json], tool_choice: str | Json = "auto") -> Json:
    """The constraint for an outside agent's tools, given as in OpenAI's chat completions."""
    schemas: Json = {}
    definitions: Json = {}
    for number, function in enumerate(tool["function"] for tool in tools):
        if function["name"] == WORDS:
            raise BadInputError(
                f'The embedded model answers in words through a tool named "{WORDS}". '
                "Give your tool another name."
            )
        address = f"#/$defs/tool{number}"
        definitions[f"tool{number}"] = _moved(function.get("parameters") or _object(), address)
        schemas[function["name"]] = {"$ref": address}
    if isinstance(tool_choice, dict):
        name = tool_choice["function"]["name"]
        schemas = {name: schemas[name]}
    elif tool_choice != "required":
        words = {WORDS: _object(text={"type": "string"})}
        schemas = words if tool_choice == "none" else schemas | words
    return _one_of(schemas, {"$defs": definitions})


def read(reply: Reply, iteration: Iteration) -> tuple[str, tuple[Call, ...]]:
    """What the model said in words, and what it called."""
    if "response_format" not in iteration.parameters:
        return reply.text, reply.calls
    return decision_in(reply.text)


def decision_in(text: str) -> tuple[str, tuple[Call, ...]]:
    """Read a constrained reply. One that cannot be read becomes a call to no tool."""
    try:
        decision = replace_surrogates_in(json.loads(text))
        if decision["tool"] == WORDS:
            return decision["arguments"]["text"], ()
        return "", (Call(decision["tool"], json.dumps(decision["arguments"])),)
    except (ValueError, KeyError, TypeError):  # The output limit can cut even constrained JSON.
        return "", (Call("", text),)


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


def _one_of(schemas: Json, shared: Json | None = None) -> Json:
    options = [_object(tool={"const": name}, arguments=schema) for name, schema in schemas.items()]
    json_schema = {"name": "decision", "schema": {"anyOf": options, **(shared or {})}}
    return {"response_format": {"type": "json_schema", "json_schema": json_schema}}


def _moved(schema: Any, address: str) -> Any:
    """A copy of a schema whose references still hold when it is nested at `address`."""
    if isinstance(schema, list):
        return [_moved(inner, address) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    moved = {name: _moved(inner, address) for name, inner in schema.items()}
    if isinstance(target := moved.get("$ref"), str):
        moved["$ref"] = address + target.removeprefix("#")
    return moved


def _object(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
