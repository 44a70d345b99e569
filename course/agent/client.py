"""litellm, set up so that it changes nothing in silence, and a call to it that can be cancelled."""

import asyncio
import gc
import logging
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent import futures
from functools import cache, lru_cache
from typing import Any

from course.agent.faults import ModelError

Cancelled = Callable[[], bool]

_starting = threading.Lock()


@cache
def litellm() -> Any:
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


@lru_cache(maxsize=1)
def without_proxy(address: str, key: str) -> Any:
    """An OpenAI client that ignores HTTP_PROXY, so that students' work stays on this machine."""
    import openai

    http_client = openai.DefaultAsyncHttpxClient(trust_env=False)
    return openai.AsyncOpenAI(base_url=address, api_key=key, max_retries=0, http_client=http_client)


def run_cancellable(work: Coroutine[Any, Any, Any], cancelled: Cancelled) -> Any:
    """Cancelling closes the connection, which is what makes a provider stop working."""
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
