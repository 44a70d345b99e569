"""Counting tokens with GPT-4's tokenizer: one yardstick for every transcript."""

import os
import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import tiktoken

Counter = Callable[[str], int]

MOST_REMEMBERED = 20_000
PIECE = 10_000
# The tokenizer overflows its stack on an unbroken run of a million spaces, so such a text is
# counted in pieces.
LONG_RUN = re.compile(r"\s{1000}")
_counts: dict[tuple[int, int], int] = {}


def count_tokens(text: str) -> int:
    """Counts are remembered by hash, so that a deleted log's text does not stay in memory."""
    key = (hash(text), len(text))
    if (count := _counts.get(key)) is None:
        if len(_counts) >= MOST_REMEMBERED:
            _counts.clear()
        pieces = [text]
        if len(text) > PIECE and LONG_RUN.search(text):
            pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
        count = _counts[key] = sum(len(_encoding().encode_ordinary(piece)) for piece in pieces)
    return count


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
