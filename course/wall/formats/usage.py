"""Read a call's reported tokens, under the names that providers and frameworks give them."""

from typing import Any

from course.wall.formats.values import get, get_count
from course.wall.transcript import Reply

WHOLE_INPUT = (
    "prompt_tokens", "promptTokens", "promptTokenCount", "prompt_token_count", "request_tokens",
    "input", "prompt",
)  # fmt: skip
INPUT = ("input_tokens", "inputTokens")
"""These leave out the cached tokens, if those are given under one of the next two sets of names."""
READ_APART = ("cache_read_input_tokens", "cacheReadInputTokens", "input_tokens_cache_read")
WRITTEN_APART = ("cache_creation_input_tokens", "cacheWriteInputTokens", "input_tokens_cache_write")
READ = (
    "prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens", "cached_tokens",
    "cached_input_tokens", "cachedInputTokens", "input_token_details.cache_read", "cached",
    "cache_read_tokens", "cachedContentTokenCount", "cached_content_token_count",
    "prompt_cache_hit_tokens", "cache_read.input_tokens", "prompt_details.cache_read",
)  # fmt: skip
WRITTEN = (
    "prompt_tokens_details.cache_write_tokens", "input_token_details.cache_creation",
    "cache_write_tokens", "cache_creation.input_tokens",
)  # fmt: skip
OUTPUT = (
    "completion_tokens", "completionTokens", "output_tokens", "outputTokens", "response_tokens",
    "candidatesTokenCount", "candidates_token_count", "output", "completion",
)  # fmt: skip


def reported(usage: Any, model: str = "") -> Reply:
    """Return a reply that holds only usage. Its `prompt_tokens` include the cached ones."""
    if not isinstance(usage, dict):
        return Reply(model=model)
    read, written = get_count(usage, *READ_APART) or 0, get_count(usage, *WRITTEN_APART) or 0
    output, prompt = get_count(usage, *OUTPUT), get_count(usage, *WHOLE_INPUT)
    if prompt is None and (prompt := get_count(usage, *INPUT)) is not None:
        is_whole = prompt + (output or 0) == get_count(usage, "total_tokens", "totalTokens")
        prompt += 0 if is_whole else read + written
    cost = get(usage, "cost", "cost_usd", "total_cost")
    return Reply(
        prompt_tokens=prompt or None,  # Frameworks write 0 for "not reported".
        completion_tokens=output if prompt else output or None,
        cached_tokens=read or get_count(usage, *READ) or 0,
        cache_write_tokens=written or get_count(usage, *WRITTEN) or 0,
        cost=cost if isinstance(cost, float) and 0 <= cost < 1e6 else None,
        model=model,
    )
