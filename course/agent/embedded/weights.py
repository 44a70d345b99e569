"""The embedded models we know by name, and where their files are kept."""

from dataclasses import dataclass
from pathlib import Path

from course import config

WINDOW = 8192


@dataclass(frozen=True)
class Weights:
    repository: str
    published_gguf: str
    quantisation: str
    size: str
    """What a person is told before agreeing to the download."""

    @property
    def title(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def path(self) -> Path:
        return config.models_folder() / f"{self.title}.gguf"


KNOWN = {
    "embedded": Weights(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct",
        "smollm2-1.7b-instruct-q4_k_m.gguf",
        "Q4_0",
        "1.1 GB, or 3.4 GB from a mirror that has only the unconverted weights",
    ),
    # Too small to do the tasks. It proves the plumbing in seconds.
    "embedded-tiny": Weights(
        "HuggingFaceTB/SmolLM2-135M-Instruct", "smollm2-135m-instruct-q8_0.gguf", "Q8_0", "0.3 GB"
    ),
}
