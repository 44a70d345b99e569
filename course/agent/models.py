"""What a model's name tells us, without loading it or litellm."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from course import config
from course.agent.embedded.weights import EMBEDDED, KNOWN, PREVIOUS, Weights, embedded_name
from course.agent.model_table import entry_for
from course.wall.wire import Json, Protocol

PERSON = "person"
DEFAULT_OUTPUT_CAP = 4096
EMBEDDED_OUTPUT_LIMIT = 1024
MISTRAL_FAMILY = re.compile(r"mistral|mixtral|ministral|codestral|devstral|magistral")


@dataclass(frozen=True)
class Model:
    name: str
    """A litellm model name, an embedded model's name, or the path of a .gguf file."""

    def __post_init__(self) -> None:
        # The alias is resolved here, so that a run is stored with the model that it really has.
        if self.name == EMBEDDED:
            object.__setattr__(self, "name", embedded_name())

    @classmethod
    def stored(cls, name: str) -> Self:
        """The model of a stored run. Release 0.1 stored the alias, meaning the previous model."""
        return cls(PREVIOUS if name == EMBEDDED else name)

    @property
    def weights(self) -> Weights | None:
        """The weights, for a model that we can download."""
        return KNOWN.get(self.name)

    @property
    def file(self) -> Path | None:
        """The .gguf file, for a model that runs on this machine."""
        if self.weights:
            return self.weights.path
        return Path(self.name).expanduser() if self.name.lower().endswith(".gguf") else None

    @property
    def is_present(self) -> bool:
        return self.file is None or self.file.is_file()

    @property
    def title(self) -> str:
        return self.file.stem if self.file else self.name

    @property
    def uses_api_base(self) -> bool:
        """Whether the name alone sends it to LEANWALL_API_BASE. `routes` sends a few more there."""
        is_default = self.name in (config.setting("MODEL"), config.setting("REASONING_MODEL"))
        return bool(config.setting("API_BASE")) and (is_default or "/" not in self.name)

    @property
    def protocol(self) -> Protocol:
        if self.file:
            return "constrained"
        name = self.name.lower()
        prefix = name.partition("/")[0] if "/" in name else ""
        is_routed_by_name = not prefix and not config.setting("API_BASE")
        claude_hosts = ("anthropic", "bedrock", "vertex_ai", "openrouter")
        if "claude" in name and (prefix in claude_hosts or is_routed_by_name):
            return "chat-claude"
        if "gemini" in name and prefix not in ("gemini", "vertex_ai") and not is_routed_by_name:
            return "chat-gemini"
        # These hosts serve DeepSeek's open weights, and refuse the field that its own API demands.
        if "deepseek" in name and prefix not in ("groq", "bedrock", "ollama", "ollama_chat"):
            return "chat-deepseek"
        return "chat-mistral" if MISTRAL_FAMILY.search(name) else "chat"

    @property
    def own_output_limit(self) -> int | None:
        """The most tokens that the model can write in one reply. None if that is not known."""
        if self.file:
            return EMBEDDED_OUTPUT_LIMIT
        return None if self.name == PERSON else entry_for(self.name).get("max_output_tokens")

    def output_tokens(self, cap: int | None = None) -> int:
        """How many tokens a reply is allowed: the cap, unless the model's own limit is lower."""
        cap = cap or DEFAULT_OUTPUT_CAP
        return min(cap, self.own_output_limit or cap)

    def parameters(self, output_tokens: int) -> Json:
        if self.file:
            return {"temperature": 0, "max_tokens": output_tokens}
        if self.name == PERSON:
            return {}
        # No temperature is sent, as some reasoning models refuse any but their own.
        parameters = {"max_tokens": output_tokens}
        if self.name.startswith("ollama"):
            # Ollama otherwise cuts the wall to 4K tokens and says nothing.
            parameters["num_ctx"] = 16384
        return parameters
