"""Read a span as a model call or a tool's run, by the GenAI conventions or an older emitter's."""

from typing import Any

from course.wall.formats import content
from course.wall.formats.messages.dialects import dialect_of, read_exchange
from course.wall.formats.model_calls import ModelCall
from course.wall.formats.parts import NOT_HELD, Message, Part, skip, with_usage
from course.wall.formats.spans import Span
from course.wall.formats.tools import read_tools
from course.wall.formats.usage import reported
from course.wall.formats.values import as_list, as_object, get, get_text, parsed

ROLE_OF_OPERATION = {
    "chat": "model", "call_llm": "model", "generate_content": "model", "text_completion": "model",
    "llm": "model", "dogenerate": "model", "dostream": "model",
    "execute_tool": "tool", "tool": "tool", "toolcall": "tool",
    "invoke_agent": "agent", "agent": "agent",
}  # fmt: skip
OPERATION_PATHS = (
    "gen_ai.operation.name", "openinference.span.kind", "ai.operationId", "llm.request.type",
)  # fmt: skip
INPUT_PATHS = ("gen_ai.input.messages", "llm.input_messages", "ai.prompt.messages", "gen_ai.prompt")
OUTPUT_PATHS = ("gen_ai.output.messages", "llm.output_messages", "gen_ai.completion")
TOOL_PATHS = ("gen_ai.tool.definitions", "llm.tools", "ai.prompt.tools", "llm.request.functions")
RESULT_PATHS = (
    "gen_ai.tool.call.result", "tool_response", "ai.toolCall.result", "output.value",
    "gen_ai.output.", "gen_ai.output",
)  # fmt: skip
MODEL_PATHS = ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name", "ai.model.id")
DETAILS_EVENT = "gen_ai.client.inference.operation.details"
CUT_SHORT = "their JSON is cut short, so it is read as words. Raise the limit on attributes' length"


def role_of(span: Span) -> str:
    """Return "model", "tool" or "agent", or "" for any other span."""
    operation = get_text(span.attributes, *OPERATION_PATHS).rpartition(".")[2].lower()
    unnamed = "model" if not operation and get(span.attributes, *INPUT_PATHS) else ""
    return ROLE_OF_OPERATION.get(operation, unnamed)


def model_call(span: Span) -> ModelCall:
    found = next((each for name, each in span.events if name == DETAILS_EVENT), span.attributes)
    history = _entries(get(found, *INPUT_PATHS), "user") or _event_messages(span)
    answer = _entries(get(found, *OUTPUT_PATHS), "assistant")[:1] or _bare_reply(span)
    messages, reply = read_exchange(history, answer)
    counts = get(span.attributes, "gen_ai.usage", "llm.token_count", "ai.usage")
    usage = reported(counts, get_text(span.attributes, *MODEL_PATHS))
    unrecorded = [Message([skip("reply", NOT_HELD)], is_reply=True)]
    tools = [parsed(get(t, "tool.json_schema") or t) for t in _listed(get(found, *TOOL_PATHS))]
    head = [content.words("instruction", parsed(get(found, "gen_ai.system_instructions")))]
    lists = (parsed(get(found, *paths)) for paths in (INPUT_PATHS, OUTPUT_PATHS))
    cut = [skip("roles of a span's messages", CUT_SHORT) for each in lists if _is_cut(each)]
    reply = [*with_usage(reply or unrecorded, usage), Message(cut)]
    return ModelCall(head + read_tools(tools), messages, reply)


def _is_cut(value: Any) -> bool:
    return isinstance(value, str) and value.startswith('[{"')


def tool_result(span: Span) -> Part:
    attributes = span.attributes
    if (output := get(attributes, *RESULT_PATHS)) is None:
        return skip("tool's result", NOT_HELD)
    call_id = get_text(attributes, "gen_ai.tool.call.id", "ai.toolCall.id", "tool.id")
    tool = get_text(attributes, "gen_ai.tool.name", "ai.toolCall.name", "tool.name")
    return content.result(output, call_id, tool)


def _listed(value: Any) -> list[Any]:
    """Return a list that was written as JSON, or spread over attributes with numbered names."""
    value = parsed(value)
    if isinstance(value, dict) and value and all(key.isdecimal() for key in value):
        return [value[key] for key in sorted(value, key=lambda key: (len(key), key))]
    return as_list(value)


def _entries(value: Any, role: str) -> list[Any]:
    return [_entry(item, role) for item in _listed(value)]


def _entry(item: Any, role: str) -> Any:
    """OpenInference wraps a message, each of its parts and each of its calls."""
    message = get(item, "message") or item
    if not isinstance(message, dict):
        return {"role": role, "content": message}
    entry = {key: value for key, value in message.items() if key != "contents"}
    if parts := _listed(message.get("contents")):
        entry["content"] = [get(part, "message_content") or part for part in parts]
    if calls := _listed(message.get("tool_calls")):
        entry["tool_calls"] = [get(call, "tool_call") or call for call in calls]
    return entry if dialect_of(entry) else entry | {"role": role}


def _event_messages(span: Span) -> list[Any]:
    """Before the conventions had attributes for them, each message was an event."""
    return [
        _entry(_body(body), name.split(".")[1])
        for name, body in span.events
        if name.startswith("gen_ai.") and name.endswith(".message")
    ]


def _body(attributes: Any) -> Any:
    body = as_object(parsed(get(attributes, "gen_ai.event.content"))) or attributes
    return body | {"content": parsed(body.get("content")), "tool_call_id": body.get("id")}


def _bare_reply(span: Span) -> list[Any]:
    """any-agent and the AI SDK give a reply's words and calls apart from any message."""
    for name, attributes in span.events:
        if name == "gen_ai.choice":
            return [_entry(parsed(get(_body(attributes), "message")), "assistant")]
    words = get(span.attributes, "ai.response.text", "gen_ai.output.", "gen_ai.output")
    listed = _listed(get(span.attributes, "ai.response.toolCalls"))
    calls = [
        {"id": get(c, "toolCallId"), "name": get(c, "toolName")} | as_object(c) for c in listed
    ]
    if named := [each for each in _listed(words) if "tool.name" in as_object(each)]:
        words, calls = None, [{"name": c["tool.name"], "args": c.get("tool.args")} for c in named]
    return [{"role": "assistant", "content": words, "tool_calls": calls}] if words or calls else []
