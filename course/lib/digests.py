"""Short hashes of texts. They are stored, so the algorithm must never change."""

import hashlib


def digest(*texts: str, length: int = 8) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:length]
