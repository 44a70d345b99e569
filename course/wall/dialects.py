"""The changes that each `chat` protocol makes to a request, so that its providers accept it.

Stored walls rebuild their requests by protocol. Never change a protocol's steps: add a protocol.
"""

import re
from collections.abc import Callable
from typing import Any

from course.lib.digests import digest

Message = dict[str, Any]
Step = Callable[[list[Message]], None]

OPENING = "Begin."
TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
PLACEHOLDER_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}
"""Google's documented placeholder signature, for a call that another model made."""


def start_with_user_message(messages: list[Message]) -> None:
    """Gemini, Anthropic and Bedrock refuse a conversation that the user did not begin."""
    first = sum(message["role"] == "system" for message in messages[:1])
    if first == len(messages) or messages[first]["role"] != "user":
        messages.insert(first, {"role": "user", "content": OPENING})


def replace_invalid_tool_names(messages: list[Message]) -> None:
    """Providers validate the tool name of every call in the history, even a malformed one."""
    for call in _calls(messages):
        if not TOOL_NAME.fullmatch(call["function"]["name"]):
            call["function"]["name"] = "malformed_call"


def add_cache_breakpoints(messages: list[Message]) -> None:
    """Claude caches only up to a breakpoint. Put one after the system prompt, and one last."""
    system = [message for message in messages[:1] if message["role"] == "system"]
    for message in (*system, messages[-1]):
        if text := message.get("content"):
            mark = {"type": "ephemeral"}
            message["content"] = [{"type": "text", "text": text, "cache_control": mark}]


def add_reasoning_content(messages: list[Message]) -> None:
    """DeepSeek requires `reasoning_content` on every turn, even one that another model made."""
    for message in messages:
        if message["role"] == "assistant":
            message.setdefault("reasoning_content", " ")


def add_thought_signatures(messages: list[Message]) -> None:
    """Gemini 3 demands a signature on the first call of each turn."""
    for message in messages:
        if "tool_calls" in message and "reasoning_details" not in message:
            message["tool_calls"][0].setdefault("extra_content", PLACEHOLDER_SIGNATURE)


def shorten_call_ids(messages: list[Message]) -> None:
    """Mistral takes only ids of nine letters and digits."""
    results = [(m, "tool_call_id") for m in messages if m["role"] == "tool"]
    for holder, key in (*((call, "id") for call in _calls(messages)), *results):
        if not re.fullmatch(r"[A-Za-z0-9]{9}", holder[key]):
            holder[key] = digest(holder[key], length=9)


def merge_user_text_into_results(messages: list[Message]) -> None:
    """Mistral refuses a user message that directly follows a tool result."""
    for index in reversed(range(1, len(messages))):
        if (messages[index - 1]["role"], messages[index]["role"]) == ("tool", "user"):
            words = messages.pop(index)["content"]
            messages[index - 1]["content"] += f"\n\n{words}"


def _calls(messages: list[Message]) -> list[Message]:
    return [call for message in messages for call in message.get("tool_calls", ())]


_COMMON_STEPS = (start_with_user_message, replace_invalid_tool_names)
DIALECTS: dict[str, tuple[Step, ...]] = {
    "chat": _COMMON_STEPS,
    "chat-claude": (*_COMMON_STEPS, add_cache_breakpoints),
    "chat-deepseek": (*_COMMON_STEPS, add_reasoning_content),
    "chat-gemini": (*_COMMON_STEPS, add_thought_signatures),
    "chat-mistral": (*_COMMON_STEPS, shorten_call_ids, merge_user_text_into_results),
}
