"""Gemini's `contents`, with the API's camelCase keys or the Python client's snake_case ones."""

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import Message, Part
from course.wall.formats.values import as_object, as_text, get, get_list, get_text
from course.wall.wire import Json

NAME = "gemini"


def recognises(entry: Json) -> bool:
    parts = entry.get("parts")
    return isinstance(parts, list) and not any(get(part, "type", "part_kind") for part in parts)


def read(entry: Json) -> list[Message]:
    role = entry.get("role") or "user"  # The API lets a user's turn leave it out.
    return chat.read(chat.with_parts_as_content(entry) | {"role": role}, _read_part)


def _read_part(part: Json) -> list[Part] | None:
    if part.get("thought"):
        return [content.reasoning(part.get("text"))]
    if call := get(part, "functionCall", "function_call"):
        return [content.call(get_text(call, "name"), get(call, "args") or {}, get_text(call, "id"))]
    if answer := get(part, "functionResponse", "function_response"):
        response = get(answer, "response")
        is_wrapped = list(as_object(response)) in (["output"], ["result"], ["content"])
        output = as_text(next(iter(response.values())) if is_wrapped else response)
        items = [output, *get_list(answer, "parts")]
        return [content.result(items, get_text(answer, "id"), get_text(answer, "name"))]
    if code := get(part, "executableCode", "executable_code"):
        return [content.call("code_execution", code)]
    if outcome := get(part, "codeExecutionResult", "code_execution_result"):
        return [content.result(get(outcome, "output", "outcome"), tool="code_execution")]
    return None
