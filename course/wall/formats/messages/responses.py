"""OpenAI Responses items. One reply is a run of reasoning, message and call items."""

from dataclasses import replace

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import NOT_HELD, NOT_TEXT, Message, Part, skip
from course.wall.formats.tools import read_tools
from course.wall.formats.values import get, get_text
from course.wall.wire import Json

NAME = "openai-responses"
TOOL_LISTS = ("mcp_list_tools", "additional_tools")
COMPACTIONS = ("compaction", "compaction_summary", "context_compaction")
OTHER_TYPES = (
    "reasoning", "program", "item_reference", "mcp_approval_request", "mcp_approval_response",
    "current_time_reminder", "agent_message", *TOOL_LISTS, *COMPACTIONS,
)  # fmt: skip
ARGUMENT_KEYS = ("arguments", "input", "action", "actions", "operation")
OUTPUT_KEYS = ("output", "outputs", "results", "result", "tools", "error")
ENVELOPE_KEYS = ("type", "id", "call_id", "status", "name", "created_by", "container_id")


def recognises(entry: Json) -> bool:
    kind = get_text(entry, "type")
    if "role" in entry and kind not in TOOL_LISTS:
        types = {get_text(item, "type") for item in chat.items_of(entry)}
        return kind == "message" or not types.isdisjoint({"input_text", "output_text"})
    return kind in OTHER_TYPES or kind.endswith(("_call", "_output"))


def read(item: Json) -> list[Message]:
    kind = get_text(item, "type")
    if kind in TOOL_LISTS:
        return [Message(read_tools(item.get("tools")))]
    if "role" in item:
        return [replace(message, joins=True) for message in chat.read(item)]
    if parts := _from_model(item, kind):
        return [Message(parts, is_reply=True, joins=True)]
    return [Message([_to_model(item, kind)])]


def _from_model(item: Json, kind: str) -> list[Part]:
    if kind == "reasoning":
        return [content.reasoning([item.get("summary"), item.get("content")])]
    if kind == "mcp_approval_request":  # The call follows as an item of its own, if it is approved.
        asked = f"{get_text(item, 'name')}({get_text(item, 'arguments')})"
        return [Part("assistant", asked, title="Request for approval")]
    if kind != "program" and not kind.endswith("_call"):
        return []
    rest = {k: v for k, v in item.items() if k not in (*ENVELOPE_KEYS, *OUTPUT_KEYS) and v}
    arguments = get(item, *ARGUMENT_KEYS)
    call_id = get_text(item, "call_id", "id")
    call = content.call(
        get_text(item, "name") or kind, rest if arguments is None else arguments, call_id
    )
    if kind == "image_generation_call":
        return [call, Part("result", "[image]", call_id=call_id), skip("image", NOT_TEXT)]
    if any(item.get(key) for key in OUTPUT_KEYS):  # The provider ran the tool itself.
        return [call, _result(item)]
    if kind in ("web_search_call", "file_search_call", "code_interpreter_call"):
        return [call, skip(f"result of {kind}", NOT_HELD)]
    return [call]


def _to_model(item: Json, kind: str) -> Part:
    if kind.endswith("_output"):
        return _result(item)
    if kind in COMPACTIONS:
        return replace(content.summary(None), compacts=True)
    if kind == "mcp_approval_response":
        answer = "Approved" if item.get("approve") else "Refused"
        return content.words("user", [answer, item.get("reason")], "Answer to a request")
    if kind == "agent_message":
        sender = get_text(item, "author") or "another agent"
        return content.words("user", get(item, "content", "message"), f"Message from {sender}")
    if kind == "current_time_reminder":
        return content.words("instruction", item.get("current_time"))
    return skip(f"{kind} item", NOT_HELD)


def _result(item: Json) -> Part:
    return content.result([item.get(key) for key in OUTPUT_KEYS], get_text(item, "call_id", "id"))
