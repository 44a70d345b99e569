"""Find a request and its response in a record, whichever API and wrapper wrote them."""

from dataclasses import dataclass
from typing import Any

from course.wall.formats import content
from course.wall.formats.messages import dialects
from course.wall.formats.model_calls import ModelCall
from course.wall.formats.ordering import oldest_first
from course.wall.formats.parts import (
    ONLY_THE_FIRST,
    UNKNOWN,
    Message,
    Part,
    skip,
    with_usage,
)
from course.wall.formats.tools import read_tools
from course.wall.formats.usage import reported
from course.wall.formats.values import as_list, as_object, get, get_list, get_text, parsed
from course.wall.wire import Json

REQUEST_WRAPPERS = (
    "request", "request_body", "body", "params", "kwargs", "inputs", "input", "inputBodyJson",
    "values", "channel_values",
)  # fmt: skip
RESPONSE_KEYS = ("response", "response_body", "outputs", "output", "completion")
RESPONSE_WRAPPERS = ("body", "outputBodyJson")
HISTORY_KEYS = (
    "history", "messages", "contents", "conversations", "conversation", "input", "data", "prompt",
)  # fmt: skip
OWN_HISTORY = ("automatic_function_calling_history", "automaticFunctionCallingHistory")
"""Gemini's client runs tools by itself, and returns the whole history with the last response."""
SYSTEM_PATHS = (
    "system", "instructions", "system_prompt", "systemInstruction", "system_instruction",
    "config.system_instruction", "config.systemInstruction",
)  # fmt: skip
TOOL_PATHS = ("tools", "functions", "toolConfig.tools", "config.tools", "model_parameters.tools")
ALTERNATIVES = ("choices", "candidates", "generations")
USAGE_PATHS = ("usage", "usageMetadata", "usage_metadata")
MODEL_PATHS = ("model", "modelId", "modelVersion", "model_version")
REPLY_PATHS = ("output.message", "output", "messages", "message")
KNOWN_KEYS = frozenset((*HISTORY_KEYS, *OWN_HISTORY, *RESPONSE_KEYS, *SYSTEM_PATHS, *TOOL_PATHS))


@dataclass(frozen=True)
class Exchange:
    """A conversation, or one call of one. Either of its sides may be missing."""

    request: Json
    response: Any

    @classmethod
    def of(cls, record: Any) -> "Exchange":
        if not isinstance(record, dict):
            return cls({"messages": as_list(record)}, None)
        request = _unwrapped(record, REQUEST_WRAPPERS)
        if any(key in record for key in ALTERNATIVES) or isinstance(record.get("output"), list):
            return cls(request, record)
        response = get(record, *RESPONSE_KEYS)
        if isinstance(inner := parsed(response), dict):
            response = _unwrapped(inner, RESPONSE_WRAPPERS)
        return cls(request, response)

    @property
    def history(self) -> list[Any]:
        entries = get_list(self.response, *OWN_HISTORY)
        for key in HISTORY_KEYS:
            value = self.request.get(key)
            if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
                value = value[0]  # LangChain sends a batch of one.
            if isinstance(value, list) and not entries:
                entries = [_as_entry(item, key) for item in value]
            elif isinstance(value, str) and key in ("input", "contents") and not entries:
                entries = [{"role": "user", "content": value}]
        return entries

    @property
    def replies(self) -> list[Any]:
        response = self.response
        if isinstance(response, str):
            is_stream = response.lstrip().startswith(("data:", "event:"))
            return [] if is_stream else [{"role": "assistant", "content": response}]
        if not isinstance(response, dict) or "role" in response:
            return [entry for entry in as_list(response) if dialects.dialect_of(entry)]
        if first := _alternatives(response)[:1]:
            return as_list(get(first[0], "message", "content"))
        found = as_list(get(response, *REPLY_PATHS))
        return found if any(map(dialects.dialect_of, found)) else []

    @property
    def model(self) -> str:
        return get_text(self.request, *MODEL_PATHS) or get_text(self.response, *MODEL_PATHS)

    @property
    def format(self) -> str:
        """The name of its messages' dialect, or "" if it holds no message."""
        entries = self.history + self.replies
        name = dialects.name_of(entries)
        if name != "openai-chat":
            return name
        if isinstance(self.request.get("input"), str | list):
            return "openai-responses"
        return "anthropic" if "system" in self.request else name

    def read(self) -> ModelCall:
        history, notes = oldest_first(self.history, is_page=self.request.get("object") == "list")
        messages, reply = dialects.read_exchange(history, self.replies)
        usage = reported(get(self.response, *USAGE_PATHS), self.model)
        system = get(self.request, *SYSTEM_PATHS)
        head = [content.words("instruction", get(system, "parts") or system)]
        return ModelCall(
            head + read_tools(get(self.request, *TOOL_PATHS)),
            messages,
            [*with_usage(reply, usage), Message(notes + self._unread())],
            id=get_text(self.response, "id"),
            continues=get_text(self.request, "previous_response_id"),
        )

    def _unread(self) -> list[Part]:
        lists = [key for key in HISTORY_KEYS if get_list(self.request, key)]
        others = [key for key in lists if isinstance(self.request[key], list | str)]
        strays = [
            key
            for key, value in self.request.items()
            if key not in KNOWN_KEYS and any(map(dialects.dialect_of, as_list(value)[:1]))
        ]
        unread = [skip(f'"{key}" field', UNKNOWN) for key in others[1:] + strays]
        unread += [skip("further choice", ONLY_THE_FIRST)] * len(_alternatives(self.response)[1:])
        if self.response and not self.replies:
            unread.append(skip("response", "an error, a stream, or of no kind that Leanwall reads"))
        return unread


def _unwrapped(record: Json, wrappers: tuple[str, ...]) -> Json:
    merged = dict(record)
    for key in wrappers:
        inner = record.get(key) if key == "input" else parsed(record.get(key))
        if isinstance(inner, dict) and "role" not in inner:
            del merged[key]
            merged |= _unwrapped(inner, wrappers)
    return merged


def _alternatives(response: Any) -> list[Any]:
    found = get_list(as_object(response), *ALTERNATIVES)
    return found[0] if found and isinstance(found[0], list) else found


def _as_entry(item: Any, key: str) -> Any:
    """Gemini's client takes a user's words as a bare string."""
    return (
        {"role": "user", "content": item} if key == "contents" and isinstance(item, str) else item
    )
