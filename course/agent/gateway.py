"""The one way to a model, hosted or embedded. Every call goes through litellm, unchanged."""

import asyncio
import gc
import json
import logging
import os
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent import futures
from copy import deepcopy
from functools import cache
from typing import Any

from course import config
from course.agent.embedded.host import HOST
from course.agent.faults import ModelError, diagnose, redact
from course.agent.models import Model
from course.wall.tokens import count_tokens
from course.wall.transcript import Call, Reply
from course.wall.wire import Json, Request

BACK_OFF = (1, 2, 4)
LONGEST_WAIT = 60
HOSTED_TIMEOUT = 120
EMBEDDED_TIMEOUT = 1800  # It reads slowly, one wall at a time, and others may be ahead.

_starting = threading.Lock()


def complete(
    model: Model, request: Request, cancelled: Callable[[], bool] = lambda: False
) -> Reply:
    """One reply. Rate limits, server faults and time-outs are retried; nothing else is."""
    for pause in BACK_OFF:
        try:
            return _attempt(model, request, cancelled)
        except ModelError as fault:
            if fault.wait is None or fault.wait > LONGEST_WAIT:
                raise
            _await(asyncio.sleep(max(pause, fault.wait)), cancelled)
    return _attempt(model, request, cancelled)


def missing_keys(model: Model) -> list[str]:
    """The variables that a hosted model needs and does not have."""
    if "api_base" in _route(model):
        return []
    return list(_litellm().validate_environment(model.name)["missing_keys"])


def _attempt(model: Model, request: Request, cancelled: Callable[[], bool]) -> Reply:
    route = _route(model)
    # A copy, because litellm edits some requests in place.
    sent = deepcopy({"messages": request.messages, **request.parameters})
    if request.tools:
        sent["tools"] = deepcopy(request.tools)
    began = time.monotonic()
    try:
        response = _await(_litellm().acompletion(**route, **sent, max_retries=0), cancelled)
    except ModelError:
        raise
    except Exception as error:  # litellm has no common base class for what it raises.
        if model.file and not HOST.is_running:
            raise ModelError("The embedded model stopped. Try again.", wait=0) from error
        raise diagnose(error, model.title, route["custom_llm_provider"]) from error
    reply = _read(response, model, request, time.monotonic() - began)
    _verify(reply, model, request)
    return reply


def _route(model: Model) -> Json:
    if model.file:
        address, key = HOST.ensure(model)
        local = {"api_base": f"{address}/v1", "api_key": key, "timeout": EMBEDDED_TIMEOUT}
        return {"model": "embedded", "custom_llm_provider": "openai", **local}
    base = config.setting("API_BASE")
    # Only Ollama's chat route has native tool calls.
    name = model.name.replace("ollama/", "ollama_chat/", model.name.startswith("ollama/"))
    try:
        provider = _litellm().get_llm_provider(name)[1]
    except Exception as error:
        if not base:
            raise ModelError(
                f'Unknown model "{name}". Set LEANWALL_MODEL to "embedded", a .gguf file, or a '
                'name with its provider, like "openai/gpt-4o-mini".'
            ) from error
        provider = "openai"
    route = {"model": name, "custom_llm_provider": provider, "timeout": HOSTED_TIMEOUT}
    if base:
        route["api_base"] = base
        if provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
            route["api_key"] = "none"  # The client insists on a key that local servers ignore.
    return route


def _read(response: Any, model: Model, request: Request, seconds: float) -> Reply:
    if not response.choices:
        raise ModelError(f"{model.title} sent an empty reply. Try again.")
    raw = json.loads(redact(response.model_dump_json(exclude_none=True, warnings=False)))
    if model.file:  # llama.cpp names it by its path, which is the server's own business.
        raw["model"] = model.title
    message, usage = raw["choices"][0]["message"], raw.get("usage", {})
    calls = (
        (call.get("function", {}), call.get("id", "")) for call in message.get("tool_calls", ())
    )
    return Reply(
        text=message.get("content", ""),
        calls=tuple(Call(f.get("name", ""), f.get("arguments", ""), id) for f, id in calls),
        reasoning=message.get("reasoning_content", ""),
        prompt_tokens=usage.get("prompt_tokens") or None,
        completion_tokens=usage.get("completion_tokens") or None,
        cost=0.0 if model.file else _cost(response),
        seconds=round(seconds, 3),
        raw=raw,
        request_digest=request.digest,
    )


def _cost(response: Any) -> float | None:
    # litellm prices a model it does not know at zero.
    return response._hidden_params.get("response_cost") or None


def _verify(reply: Reply, model: Model, request: Request) -> None:
    if not (reply.text.strip() or reply.calls):
        spent = reply.raw["choices"][0].get("finish_reason") == "length"
        why = "It used its whole output limit before answering." if spent else "Try again."
        raise ModelError(f"{model.title} sent an empty reply. {why}")
    sent = sum(count_tokens(message.get("content", "")) for message in request.messages)
    # Tokenizers differ by a few tens of percent. A far smaller count means text went unread.
    if reply.prompt_tokens and reply.prompt_tokens < min(sent * 0.6, sent - 400):
        raise ModelError(
            f"{model.title} read {reply.prompt_tokens:,} tokens of a wall of about {sent:,}: the "
            "provider shortened it. Raise the context length on the model's server.",
            "window",
        )


def _await(work: Coroutine[Any, Any, Any], cancelled: Callable[[], bool]) -> Any:
    """Cancelling closes the connection, which is what makes a provider stop working."""
    future = asyncio.run_coroutine_threadsafe(work, _event_loop())
    try:
        while not futures.wait([future], timeout=0.25).done:
            if cancelled():
                raise ModelError("The run was cancelled.", "cancelled")
        return future.result()
    finally:
        future.cancel()


def _event_loop() -> asyncio.AbstractEventLoop:
    with _starting:
        return _start_event_loop()


@cache
def _start_event_loop() -> asyncio.AbstractEventLoop:
    # One for the process: litellm keeps its connections on the loop that opened them.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="gateway", daemon=True).start()
    return loop


@cache
def _litellm() -> Any:
    """Importing takes seconds and hundreds of megabytes, so it waits for the first call."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True  # It would print into our JSON.
    litellm.drop_params = litellm.modify_params = False
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    gc.freeze()  # Or each full collection walks all of it again, and stalls every run.
    return litellm
