"""ShareGPT turns, as fine-tuning data sets hold them."""

from course.wall.formats import content
from course.wall.formats.messages import chat
from course.wall.formats.parts import Message
from course.wall.formats.values import as_list, get, get_text, parsed
from course.wall.wire import Json

NAME = "sharegpt"
ROLES = {
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bing": "assistant",
    "bard": "assistant",
    "function_call": "assistant",
    "observation": "tool",
    "function_response": "tool",
}


def recognises(entry: Json) -> bool:
    return "from" in entry and "value" in entry


def read(entry: Json) -> list[Message]:
    speaker, value = get_text(entry, "from").lower(), entry["value"]
    calls = as_list(parsed(value)) if speaker == "function_call" else []
    if calls and all(get(call, "name") for call in calls):
        parts = [
            content.call(get_text(call, "name"), get(call, "arguments", "parameters"))
            for call in calls
        ]
        return [Message(parts, is_reply=True)]
    return chat.read({"role": ROLES.get(speaker, speaker), "content": value})
