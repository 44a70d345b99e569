"""litellm's response as a reply: what was said, what it cost, and what must be sent back."""

import json
from dataclasses import replace

from course.agent.client import Completion
from course.agent.faults import MALFORMED, ModelError, without_secrets
from course.agent.models import Model
from course.lib.textfiles import replace_surrogates
from course.wall.tokens import count_tokens
from course.wall.transcript import Call, Reply
from course.wall.wire import Json, Request, text_of


def read(completion: Completion, model: Model, request: Request) -> Reply:
    response = completion.response
    if not response.choices:
        raise ModelError(f"{model.title} sent an empty reply. Try again.")
    whole = response.model_dump(exclude_none=True, warnings=False)
    text = json.dumps(whole, ensure_ascii=False, default=str)
    raw = json.loads(without_secrets(replace_surrogates(text)))
    if model.file:  # llama.cpp gives the file's path, which users should not see.
        raw["model"] = model.title
    choice = raw["choices"][0]
    message = choice["message"]
    reply = Reply(
        text=message.get("content", ""),
        calls=_calls(choice),
        reasoning=message.get("reasoning_content", ""),
        raw=raw,
        truncated=choice.get("finish_reason") == "length",
        provider_fields=_fields_to_send_back(message, model),
    )
    reply = _with_usage(reply, raw.get("usage", {}), completion.cost)
    if model.file:
        reply = replace(reply, cost=0.0)
    _verify(reply, model, request)
    return reply


def _calls(choice: Json) -> tuple[Call, ...]:
    calls = tuple(
        Call(
            call.get("function", {}).get("name", ""),
            call.get("function", {}).get("arguments", ""),
            call.get("id", ""),
            provider_fields=_fields(call, "extra_content"),
        )
        for call in choice["message"].get("tool_calls", ())
    )
    reason = _fields(choice, "native_finish_reason").get("native_finish_reason", "")
    if not calls and MALFORMED.search(reason):
        return (Call("", "", rejection=f"The provider could not read the call ({reason})."),)
    return calls


def _fields_to_send_back(message: Json, model: Model) -> Json:
    """Claude gets none, as it refuses its own thinking once an earlier message has been edited."""
    if "claude" in model.name.lower():
        return {}
    fields = _fields(message, "reasoning_details", "extra_content")
    return fields | (
        _fields(message, "reasoning_content") if model.protocol == "chat-deepseek" else {}
    )


def _fields(part: Json, *names: str) -> Json:
    """litellm leaves some of a provider's own fields in place, and moves others aside."""
    everything = part.get("provider_specific_fields", {}) | part
    return {name: everything[name] for name in names if everything.get(name)}


def _with_usage(reply: Reply, usage: Json, cost: float | None) -> Reply:
    """Add the reported usage. Figures that cannot be true are ignored, and the cost is unknown."""
    details = usage.get("prompt_tokens_details", {})
    read, written = usage.get("prompt_tokens", 0), usage.get("completion_tokens", 0)
    cached = details.get("cached_tokens", 0)
    stored = usage.get("cache_creation_input_tokens") or details.get("cache_write_tokens", 0)
    least_written = 1 if reply.text.strip() or reply.calls else 0
    if read < 1 or written < least_written or min(cached, stored) < 0 or cached + stored > read:
        return reply
    return replace(
        reply,
        prompt_tokens=read,
        completion_tokens=written,
        cached_tokens=cached,
        cache_write_tokens=stored,
        cost=cost if cost and cost > 0 else None,  # litellm prices an unknown model at zero.
    )


def _verify(reply: Reply, model: Model, request: Request) -> None:
    if reply.raw["choices"][0].get("finish_reason") == "content_filter":
        raise ModelError(f"The provider's filter withheld the reply of {model.title}.", reply=reply)
    # After tool results, saying nothing is one way for a model to finish.
    has_acted = any(message["role"] in ("assistant", "tool") for message in request.messages)
    if not (reply.text.strip() or reply.calls or reply.truncated or has_acted):
        raise ModelError(f"{model.title} sent an empty reply. Try again.", reply=reply)
    sent = sum(count_tokens(text_of(message)) for message in request.messages)
    # Tokenizers differ by a few tens of percent. A far smaller count means text went unread.
    if reply.prompt_tokens and reply.prompt_tokens < min(sent * 0.6, sent - 400):
        raise ModelError(
            f"{model.title} read {reply.prompt_tokens:,} tokens of a wall of about {sent:,}: the "
            "provider shortened it. Raise the context length on the model's server.",
            "window",
            reply=reply,
        )
