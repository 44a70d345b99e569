"""Fetch an embedded model from the Hugging Face hub, resuming where an earlier try stopped."""

import hashlib
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import httpx
from filelock import FileLock
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError

from course.agent.embedded.weights import Weights
from course.lib.errors import LeanwallError

Progress = Callable[[str, int, int], None]
"""A callback that takes the stage's name, the amount done and the total."""

SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
PAUSES = (0, 1, 2, 4)
"""The seconds to wait before each attempt."""


class DownloadError(LeanwallError):
    pass


class HubRefusedError(DownloadError):
    """The hub answered, but does not have the file or will not serve it."""


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    size: int
    etag: str


def pull(weights: Weights, progress: Progress) -> Path:
    """Download the model if it is missing, and return its path. The file appears atomically."""
    target = weights.path
    partial = target.with_suffix(".partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                partial.mkdir(exist_ok=True)
                _download_or_convert(weights, partial, progress).replace(target)
                shutil.rmtree(partial)
    except OSError as error:
        raise DownloadError(
            f"Cannot write the model to {target.parent}: {error.strerror or error}. "
            "Make room there, or set LEANWALL_MODELS to another folder."
        ) from error
    return target


def _download_or_convert(weights: Weights, folder: Path, progress: Progress) -> Path:
    try:
        published = _locate(weights.gguf_repository, weights.gguf_file)
    except HubRefusedError:
        # Some mirrors carry the original weights but not the publisher's conversion.
        from course.agent.embedded.convert import convert

        sources = [_locate(weights.repository, name) for name in (*SOURCE_FILES, *weights.shards)]
        for remote in sources:
            _fetch(remote, folder, progress)
        return convert(folder, weights, progress)
    return _fetch(published, folder, progress)


def _locate(repository: str, name: str) -> RemoteFile:
    try:
        found = get_hf_file_metadata(hf_hub_url(repository, name), timeout=30)
    except Exception as error:  # The hub client passes on its HTTP library's errors, undeclared.
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise HubRefusedError(
                f"The model hub refused {repository} (HTTP {error.response.status_code}). "
                "Set LEANWALL_MODEL to a .gguf file or a hosted model instead."
            ) from error
        raise DownloadError(
            f"Cannot reach the model hub ({type(error).__name__}). "
            "Check the network and try again, or set LEANWALL_MODEL to a .gguf file."
        ) from error
    return RemoteFile(name, found.location, found.size or 0, found.etag or "")


def _fetch(remote: RemoteFile, folder: Path, progress: Progress) -> Path:
    """Download one file with retries, and verify it."""
    file = folder / remote.name
    file.touch()
    for pause in PAUSES:
        if file.stat().st_size >= remote.size:
            break
        time.sleep(pause)
        try:
            _resume_download(remote, file, progress)
        except httpx.HTTPError:
            continue
    if file.stat().st_size < remote.size:
        raise DownloadError(
            f"The download of {remote.name} was interrupted. Try again: it goes on from here."
        )
    if not _is_intact(remote, file):
        file.unlink()
        raise DownloadError(f"{remote.name} arrived damaged and was discarded. Try again.")
    return file


def _resume_download(remote: RemoteFile, file: Path, progress: Progress) -> None:
    headers = {"Range": f"bytes={file.stat().st_size}-", "Accept-Encoding": "identity"}
    with httpx.stream(
        "GET", remote.url, headers=headers, follow_redirects=True, timeout=60
    ) as response:
        response.raise_for_status()
        resumed = response.status_code == httpx.codes.PARTIAL_CONTENT
        with file.open("ab" if resumed else "wb") as out:
            for chunk in response.iter_bytes():
                out.write(chunk)
                progress(
                    f"Downloading {remote.name} ({remote.size / 1e6:,.0f} MB)",
                    out.tell(),
                    remote.size,
                )


def _is_intact(remote: RemoteFile, file: Path) -> bool:
    # The hub tags a large file with its SHA-256, and a small one with a shorter git hash.
    if len(remote.etag) != hashlib.sha256().digest_size * 2:
        return file.stat().st_size == remote.size
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == remote.etag
