"""What each `chat` protocol changes in a request, so that its providers accept it as it stands.

Stored walls name their protocol, so a protocol's steps never change. Add a protocol instead.
"""

import re
from collections.abc import Callable
from typing import Any

from course.lib.digests import digest

Message = dict[str, Any]
Step = Callable[[list[Message]], None]

OPENING = "Begin."
TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}
"""What Google documents for a call that another model made."""


def open_with_the_user(messages: list[Message]) -> None:
    """Gemini, Anthropic and Bedrock refuse a conversation that the user did not begin."""
    first = sum(message["role"] == "system" for message in messages[:1])
    if first == len(messages) or messages[first]["role"] != "user":
        messages.insert(first, {"role": "user", "content": OPENING})


def name_every_call(messages: list[Message]) -> None:
    """A malformed call stays in the history, where providers check its name."""
    for call in _calls(messages):
        if not TOOL_NAME.fullmatch(call["function"]["name"]):
            call["function"]["name"] = "malformed_call"


def mark_for_the_cache(messages: list[Message]) -> None:
    """Claude caches only up to a mark. One follows the system prompt, and one the whole wall."""
    system = [message for message in messages[:1] if message["role"] == "system"]
    for message in (*system, messages[-1]):
        if text := message.get("content"):
            mark = {"type": "ephemeral"}
            message["content"] = [{"type": "text", "text": text, "cache_control": mark}]


def give_every_turn_reasoning(messages: list[Message]) -> None:
    """DeepSeek demands the field even on a turn that another model made."""
    for message in messages:
        if message["role"] == "assistant":
            message.setdefault("reasoning_content", " ")


def sign_every_turn(messages: list[Message]) -> None:
    """Gemini 3 demands a signature on the first call of each turn."""
    for message in messages:
        if "tool_calls" in message and "reasoning_details" not in message:
            message["tool_calls"][0].setdefault("extra_content", UNSIGNED)


def shorten_call_ids(messages: list[Message]) -> None:
    """Mistral takes only ids of nine letters and digits."""
    results = [(m, "tool_call_id") for m in messages if m["role"] == "tool"]
    for holder, key in (*((call, "id") for call in _calls(messages)), *results):
        if not re.fullmatch(r"[A-Za-z0-9]{9}", holder[key]):
            holder[key] = digest(holder[key], length=9)


def join_words_to_results(messages: list[Message]) -> None:
    """Mistral refuses the user's turn straight after a tool's."""
    for index in reversed(range(1, len(messages))):
        if (messages[index - 1]["role"], messages[index]["role"]) == ("tool", "user"):
            words = messages.pop(index)["content"]
            messages[index - 1]["content"] += f"\n\n{words}"


def _calls(messages: list[Message]) -> list[Message]:
    return [call for message in messages for call in message.get("tool_calls", ())]


_FOR_ALL = (open_with_the_user, name_every_call)
DIALECTS: dict[str, tuple[Step, ...]] = {
    "chat": _FOR_ALL,
    "chat-claude": (*_FOR_ALL, mark_for_the_cache),
    "chat-deepseek": (*_FOR_ALL, give_every_turn_reasoning),
    "chat-gemini": (*_FOR_ALL, sign_every_turn),
    "chat-mistral": (*_FOR_ALL, shorten_call_ids, join_words_to_results),
}
