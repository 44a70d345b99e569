"""Reduce English words to their stems, so that "loads" and "loading" compare as equal."""

from functools import lru_cache


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    import snowballstemmer  # It loads every language, and few pages need it.

    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
