"""A chat-completions request, reduced to the fields that may go to a model.

litellm takes addresses, keys and headers as ordinary arguments, and fetches the addresses of
images and files. So nothing that a client sends goes on unless it is named here.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    model_validator,
)

from course.endpoint.errors import ApiError
from course.lib.textfiles import replace_surrogates_in
from course.wall.wire import Json

MOST_NESTING = 64
SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
# These ask OpenAI to keep or label a call, and change nothing in its reply.
LABELS = {"user", "metadata", "store", "safety_identifier", "prompt_cache_key"}
# These are not supported, yet some clients always send them with the value that turns them off.
SWITCHED_OFF = {"n": 1, "logprobs": False, "logit_bias": {}, "modalities": ["text"]}
SAMPLING = {
    "temperature", "top_p", "seed", "stop", "presence_penalty", "frequency_penalty",
    "response_format", "reasoning_effort", "verbosity",
}  # fmt: skip


def _as_text(content: Any) -> Any:
    if not isinstance(content, list):
        return content
    texts = [p.get("text", p.get("refusal")) if isinstance(p, dict) else None for p in content]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("only text is supported, so leave out images, audio and files")
    return "\n".join(map(str, texts))


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("$ref"), str):
        yield value["$ref"]
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _references(inner)


def _self_contained(schema: Json) -> Json:
    if not all(target.startswith("#") for target in _references(schema)):
        raise ValueError('a "$ref" must point inside its own schema')
    return schema


Schema = Annotated[Json, AfterValidator(_self_contained)]


class _Part(BaseModel):
    """Fields of a part that are not named are left out. Clients echo many that mean nothing."""

    model_config = ConfigDict(allow_inf_nan=False)


class _Called(_Part):
    name: str
    arguments: str


class _ToolCall(_Part):
    id: str
    type: Literal["function"] = "function"
    function: _Called


class _Message(_Part):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[str | None, BeforeValidator(_as_text)] = None
    name: str | None = None
    tool_calls: Annotated[list[_ToolCall] | None, AfterValidator(lambda c: c or None)] = None
    tool_call_id: str | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.role == "tool" and self.tool_call_id is None:
            raise ValueError('a tool\'s result needs a "tool_call_id"')
        if self.content is None and self.role != "assistant":
            raise ValueError('it needs a "content"')
        if self.content is None and not self.tool_calls:
            self.content = ""
        return self


class _Named(_Part):
    name: str = Field(pattern=r"^[\w.-]{1,64}$")


class _Function(_Named):
    description: str | None = None
    parameters: Schema | None = None
    strict: bool | None = None


class _Tool(_Part):
    type: Literal["function"]
    function: _Function


class _ChosenTool(_Part):
    type: Literal["function"]
    function: _Named


class _JsonSchema(_Named):
    description: str | None = None
    schema_: Schema = Field(alias="schema")
    strict: bool | None = None


class _ResponseFormat(_Part):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _JsonSchema | None = None


class _StreamOptions(_Part):
    include_usage: bool = False


class ChatRequest(_Part):
    model_config = ConfigDict(extra="forbid")

    model: str
    messages: list[_Message] = Field(min_length=1)
    tools: list[_Tool] = []
    tool_choice: Literal["auto", "none", "required"] | _ChosenTool | None = None
    parallel_tool_calls: bool | None = None
    max_tokens: PositiveInt | None = None
    max_completion_tokens: PositiveInt | None = None
    stream: bool = False
    stream_options: _StreamOptions = _StreamOptions()

    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    response_format: _ResponseFormat | None = None
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = None
    verbosity: Literal["low", "medium", "high"] | None = None

    @model_validator(mode="after")
    def _chooses_among_its_tools(self) -> Self:
        names, choice = [tool.function.name for tool in self.tools], self.tool_choice
        is_absent = isinstance(choice, _ChosenTool) and choice.function.name not in names
        if is_absent or (choice == "required" and not names):
            raise ValueError('"tool_choice" asks for a tool that is not in "tools"')
        return self

    @cached_property
    def conversation(self) -> Json:
        return self.fields("messages", "tools")

    def fields(self, *names: str) -> Json:
        """Those of these fields that were given, as JSON."""
        return self.model_dump(include=set(names), exclude_none=True, by_alias=True)


def parse(body: str) -> ChatRequest:
    document = _document(body)
    given = {
        name: value
        for name, value in document.items()
        if value is not None and name not in LABELS and value != SWITCHED_OFF.get(name)
    }
    try:
        return ChatRequest.model_validate(given)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        param = ".".join(map(str, first["loc"]))[:200]
        if first["type"] == "extra_forbidden":
            message = f'"{param}" is not supported here. Leave it out.'
            raise ApiError(400, "unsupported_parameter", message, param) from invalid
        message = f"{param or 'The request'}: {first['msg'].removeprefix('Value error, ')}."
        raise ApiError(400, "invalid_value", message, param or None) from invalid


def _document(body: str) -> Json:
    try:
        document = json.loads(body)
        is_too_deep = _is_deeper(document, MOST_NESTING)
    except RecursionError:
        is_too_deep = True
    except ValueError as error:
        raise ApiError(400, "invalid_json", f"The body is not JSON: {error}.") from error
    if is_too_deep:
        raise ApiError(400, "invalid_json", f"The body is nested over {MOST_NESTING} levels deep.")
    if not isinstance(document, dict):
        raise ApiError(400, "invalid_json", "The body must be a JSON object.")
    return dict(replace_surrogates_in(document)) if SURROGATE_ESCAPE.search(body) else document


def _is_deeper(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(item, levels - 1) for item in inner)
