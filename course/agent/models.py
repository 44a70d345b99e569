"""What a model's name tells us, without loading it or litellm."""

from dataclasses import dataclass
from pathlib import Path

from course.agent.embedded.weights import KNOWN, Weights
from course.wall.wire import Json, Protocol

PERSON = "person"


@dataclass(frozen=True)
class Model:
    name: str
    """A litellm model name, `embedded`, or the path of a .gguf file."""

    @property
    def weights(self) -> Weights | None:
        """Set for the models we can download."""
        return KNOWN.get(self.name)

    @property
    def file(self) -> Path | None:
        """Set for the models that run on this machine."""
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
    def protocol(self) -> Protocol:
        return "constrained" if self.file else "native"

    @property
    def parameters(self) -> Json:
        if self.file:
            return {"temperature": 0, "max_tokens": 1024}
        if self.name == PERSON:
            return {}
        # No temperature: some reasoning models refuse any but their own.
        parameters = {"max_tokens": 4096}
        if self.name.startswith("ollama"):
            # Ollama otherwise cuts the wall to 4K tokens and says nothing.
            parameters["num_ctx"] = 16384
        return parameters
