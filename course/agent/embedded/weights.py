"""The embedded models we know by name, and where their files are kept."""

from dataclasses import dataclass
from pathlib import Path

from course import config

WINDOW = 8192

# SmolLM3's own template adds today's date and a system prompt, which the wall would not show.
# This one adds only an empty <think> block, which tells the model to answer at once.
CHATML_WITHOUT_THINKING = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message.role + '\\n' }}"
    "{% if message.role == 'assistant' %}{{ '<think>\\n\\n</think>\\n' }}{% endif %}"
    "{{ message.content + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}"
    "{{ '<|im_start|>assistant\\n<think>\\n\\n</think>\\n' }}"
    "{% endif %}"
)


@dataclass(frozen=True, kw_only=True)
class Weights:
    """Where to download a model, and how to convert it if necessary."""

    repository: str
    gguf_repository: str
    gguf_file: str
    size: str
    """The download's size in words, shown before the user agrees to it."""
    chat_template: str = ""
    """If set, this replaces the chat template in the model's file."""

    # These say how to convert the original weights, where a mirror lacks the GGUF file.
    shards: tuple[str, ...] = ("model.safetensors",)
    architecture: str = "llama"
    pre_tokenizer: str = "smollm"
    quantisation: str = "Q4_0"

    @property
    def title(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def path(self) -> Path:
        return config.models_folder() / f"{self.title}.gguf"


KNOWN = {
    "smollm3-3b": Weights(
        repository="HuggingFaceTB/SmolLM3-3B",
        gguf_repository="ggml-org/SmolLM3-3B-GGUF",
        gguf_file="SmolLM3-Q4_K_M.gguf",
        size="1.9 GB, or 6.2 GB from a mirror that has only the unconverted weights",
        chat_template=CHATML_WITHOUT_THINKING,
        shards=("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
        architecture="smollm3",
        pre_tokenizer="smaug-bpe",
    ),
    "smollm2-1.7b": Weights(
        repository="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        gguf_repository="HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF",
        gguf_file="smollm2-1.7b-instruct-q4_k_m.gguf",
        size="1.1 GB, or 3.4 GB from a mirror that has only the unconverted weights",
    ),
    # This model is too small for the tasks. Tests use it to check the whole pipeline in seconds.
    "embedded-tiny": Weights(
        repository="HuggingFaceTB/SmolLM2-135M-Instruct",
        gguf_repository="HuggingFaceTB/SmolLM2-135M-Instruct-GGUF",
        gguf_file="smollm2-135m-instruct-q8_0.gguf",
        size="0.3 GB",
        quantisation="Q8_0",
    ),
}

EMBEDDED = "embedded"
LATEST, PREVIOUS = "smollm3-3b", "smollm2-1.7b"


def embedded_name() -> str:
    """Return the model that `embedded` means: the latest, unless only the previous is here."""
    return PREVIOUS if KNOWN[PREVIOUS].path.exists() and not KNOWN[LATEST].path.exists() else LATEST
