"""LangChain and LangGraph messages: plain, from `messages_to_dict`, or serialised by `dumpd`."""

from course.wall.formats.messages import anthropic, chat
from course.wall.formats.parts import NOT_SENT, Message, skip
from course.wall.formats.values import as_object, get, get_list, get_text
from course.wall.wire import Json

NAME = "langchain"
TYPES = ("system", "human", "ai", "tool", "function", "chat", "remove")
CALL_TYPES = ("tool_use", "tool_call", "function_call")


def recognises(entry: Json) -> bool:
    is_own = "role" not in entry and "subtype" not in entry
    return is_own and _type(entry) in TYPES and "content" in _fields(entry)


def read(entry: Json) -> list[Message]:
    kind, fields = _type(entry), _fields(entry)
    if kind == "remove":
        return [Message([skip("RemoveMessage", NOT_SENT)])]
    calls = get_list(fields, "tool_calls") + get_list(fields, "invalid_tool_calls")
    # The content repeats the calls in the provider's own form.
    items = [
        c for c in get_list(fields, "content") if not calls or get(c, "type") not in CALL_TYPES
    ]
    message = fields | {"role": fields.get("role") or kind, "content": items, "tool_calls": calls}
    return chat.read(message, anthropic.read_part)


def _type(entry: Json) -> str:
    name = get_text(entry, "type")
    if name == "constructor":
        name = "".join(map(str, get_list(entry, "id")[-1:]))
    return name.removesuffix("Chunk").removesuffix("Message").lower()


def _fields(entry: Json) -> Json:
    return as_object(get(entry, "kwargs", "data")) or entry
