"""litellm, set up so that it changes nothing in silence, and a call to it that can be cancelled."""

import asyncio
import gc
import inspect
import logging
import os
import threading
import uuid
from collections.abc import Callable, Coroutine
from concurrent import futures
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from course.agent.faults import ModelError

Cancelled = Callable[[], bool]

REPORTED_COST = "llm_provider-x-litellm-response-cost"
"""The header in which litellm passes on a cost that the server itself reported."""

_starting = threading.Lock()


@dataclass(frozen=True)
class Completion:
    response: Any
    cost: float | None
    """In dollars. None or zero if the price is unknown."""


@cache
def litellm() -> Any:
    """Import litellm on first use, as that takes seconds and hundreds of megabytes."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.disable_hf_tokenizer_download = True
    litellm.suppress_debug_info = True  # It would print into a command's JSON output.
    litellm.drop_params = litellm.modify_params = False
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    gc.freeze()  # Otherwise each full collection walks all of litellm, and stalls every run.
    return litellm


async def complete(**arguments: Any) -> Completion:
    """Call litellm's `acompletion` without its decorator.

    The decorator runs litellm's cache, callbacks, retries and logging. We use none of them, and
    they take about half of a call's CPU time. It also prices the response, which `_cost` does.
    """
    call = litellm().Logging(
        model=arguments["model"],
        messages=arguments["messages"],
        stream=False,
        call_type="acompletion",
        start_time=datetime.now(),
        litellm_call_id=str(uuid.uuid4()),
        function_id="",
    )
    response = await inspect.unwrap(litellm().acompletion)(**arguments, litellm_logging_obj=call)
    return Completion(response, _cost(response, call, arguments))


def _cost(response: Any, call: Any, arguments: dict[str, Any]) -> float | None:
    """litellm is slow to find that it has no price, which is usual on a server of one's own."""
    name = arguments["model"]
    is_own_server = "client" in arguments or "api_base" in arguments
    is_listed = not litellm().model_cost.keys().isdisjoint((name, call.model, response.model))
    is_reported = REPORTED_COST in response._hidden_params.get("additional_headers", {})
    if is_own_server and not is_listed and not is_reported:
        return None
    cost: float | None = call.response_cost_calculator(response, litellm_model_name=name)
    return cost


@lru_cache(maxsize=1)
def without_proxy(address: str, key: str) -> Any:
    """An OpenAI client that ignores HTTP_PROXY, so that students' work stays on this machine."""
    import openai

    http_client = openai.DefaultAsyncHttpxClient(trust_env=False)
    return openai.AsyncOpenAI(base_url=address, api_key=key, max_retries=0, http_client=http_client)


def run_cancellable(work: Coroutine[Any, Any, Any], cancelled: Cancelled) -> Any:
    """Wait for `work`. Cancelling it closes its connection, which makes the provider stop."""
    with _starting:
        loop = _event_loop()
    future = asyncio.run_coroutine_threadsafe(work, loop)
    try:
        while not futures.wait([future], timeout=0.25).done:
            if cancelled():
                raise ModelError("The run was cancelled.", "cancelled")
        return future.result()
    finally:
        future.cancel()


def pause(seconds: float, cancelled: Cancelled) -> None:
    run_cancellable(asyncio.sleep(seconds), cancelled)


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    # The process has only one, as litellm keeps its connections on the loop that opened them.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="gateway", daemon=True).start()
    return loop
