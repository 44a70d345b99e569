"""Identify the exact weights in a GGUF file. Two files of one model can answer differently."""

import hashlib
import threading
from collections import Counter
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from course.agent.embedded import metadata

_hashing = threading.Lock()  # Without it, runs that start together would each hash the file.


@dataclass(frozen=True)
class Identity:
    title: str
    """The file's name and its quantisation."""
    sha256: str


def identity_of(file: Path) -> Identity:
    """Return a file's identity. The first call for a file hashes all of it."""
    with _hashing:
        return _cached_identity(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _cached_identity(file: Path, mtime_ns: int) -> Identity:
    if known := metadata.read(file, "identity"):
        return Identity(**known)
    with file.open("rb") as stream:
        sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    quantisation = _quantisation(file)
    is_named = quantisation.lower() in file.stem.lower()
    identity = Identity(file.stem if is_named else f"{file.stem} {quantisation}", sha256)
    metadata.write(file, "identity", asdict(identity))
    return identity


def _quantisation(file: Path) -> str:
    """Return the quantisation that the file states, or else its matrices' commonest type."""
    import gguf

    try:
        reader = gguf.GGUFReader(file)
        if stated := reader.get_field("general.file_type"):
            return gguf.LlamaFileType(stated.contents()).name.partition("_")[2]
        kinds = Counter(tensor.tensor_type for tensor in reader.tensors if len(tensor.shape) > 1)
        return kinds.most_common(1)[0][0].name
    except (ValueError, IndexError):  # llama.cpp may know types that this library does not.
        return "(unknown quantisation)"
