"""Read tool definitions into OpenAI's shape, so that any log's wall can be sent again."""

from collections.abc import Iterator
from typing import Any

from course.wall.formats.parts import Part
from course.wall.formats.values import as_list, as_text, get, get_text, parsed
from course.wall.wire import Json

SCHEMA_KEYS = ("input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema")
NOT_SHOWN = ("cache_control", "annotations", "options")
"""A model is not shown these."""


def read_tools(tools: Any) -> list[Part]:
    return [
        Part("tool", as_text(definition), tool=get_text(definition, "name"))
        for definition in _definitions(parsed(tools) or None)
    ]


def _definitions(tools: Any) -> Iterator[Json]:
    for tool in as_list(tools):
        if not isinstance(tool, dict):
            yield {"name": as_text(tool)}
        elif group := get(tool, "functionDeclarations", "function_declarations", "tools"):
            yield from _definitions(group)
        elif isinstance(inner := get(tool, "function", "toolSpec", "custom"), dict):
            yield _definition(inner)
        elif "cachePoint" not in tool:
            yield _definition(tool)


def _definition(tool: Json) -> Json:
    definition = {}
    for key, value in tool.items():
        if key in SCHEMA_KEYS and value is not None:
            definition["parameters"] = get(value, "json") or value
        elif value is not None and key not in NOT_SHOWN and (key, value) != ("type", "function"):
            definition[key] = value
    if "name" in definition:
        return definition
    # A provider's own tool is named by its type or, for Gemini, by its key.
    return {"name": get_text(tool, "type") or next(iter(definition), "tool"), **definition}
