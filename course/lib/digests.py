"""Short names for texts. They are stored, so the same texts must always give the same one."""

import hashlib


def digest(*texts: str, length: int = 8) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:length]
