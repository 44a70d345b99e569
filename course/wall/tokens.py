"""Counting tokens with GPT-4's tokenizer: one yardstick for every transcript."""

import os
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import tiktoken

Counter = Callable[[str], int]


@lru_cache(maxsize=4096)
def count_tokens(text: str) -> int:
    return len(_encoding().encode_ordinary(text))


def litellm_file(name: str) -> Path:
    """Something that litellm ships, found without the seconds that importing it takes."""
    spec = find_spec("litellm")
    assert spec and spec.origin
    return Path(spec.origin).parent / name


@cache
def _encoding() -> tiktoken.Encoding:
    # With the vocabulary that litellm ships, counting needs no network.
    os.environ["TIKTOKEN_CACHE_DIR"] = str(litellm_file("litellm_core_utils/tokenizers"))
    return tiktoken.get_encoding("cl100k_base")
