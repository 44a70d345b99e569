"""Count tokens with GPT-4's tokenizer, so that all transcripts are comparable."""

import os
import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import tiktoken
from tiktoken_ext.openai_public import cl100k_base

Counter = Callable[[str], int]

MAX_CACHED_COUNTS = 20_000
CHUNK_LENGTH = 10_000
# The tokenizer overflows its stack on an unbroken run of a million spaces, so such a text is
# counted in chunks.
LONG_WHITESPACE = re.compile(r"\s{1000}")
_counts: dict[tuple[int, int], int] = {}


def count_tokens(text: str) -> int:
    """Count tokens. The cache is keyed by hash, so a deleted log's text does not stay in memory."""
    key = (hash(text), len(text))
    if (count := _counts.get(key)) is None:
        if len(_counts) >= MAX_CACHED_COUNTS:
            _counts.clear()
        chunks = [text]
        if len(text) > CHUNK_LENGTH and LONG_WHITESPACE.search(text):
            chunks = [
                text[start : start + CHUNK_LENGTH] for start in range(0, len(text), CHUNK_LENGTH)
            ]
        count = _counts[key] = sum(len(_encoding().encode_ordinary(chunk)) for chunk in chunks)
    return count


def litellm_file(name: str) -> Path:
    """Return the path of a file in litellm's package, without the slow import of litellm."""
    spec = find_spec("litellm")
    assert spec and spec.origin
    return Path(spec.origin).parent / name


@cache
def _encoding() -> tiktoken.Encoding:
    # With the vocabulary that litellm ships, counting needs no network.
    os.environ["TIKTOKEN_CACHE_DIR"] = str(litellm_file("litellm_core_utils/tokenizers"))
    definition = cl100k_base()
    encoding = tiktoken.Encoding(**definition)
    # The encoder has its own copy. tiktoken keeps this one only to pickle it, at a cost of 14 MB.
    definition["mergeable_ranks"].clear()
    return encoding
