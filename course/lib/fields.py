"""Parse fields as people type them, and report which ones are invalid."""

from collections.abc import Mapping
from typing import Any, cast

import yaml
from pydantic import BaseModel, ValidationError

from course.lib.errors import unknown

MAX_DEPTH = 20


def load_yaml(text: str) -> Any:
    _check_shape(text)
    return yaml.safe_load(text)


def compose_yaml(text: str) -> yaml.Node | None:
    """Parse YAML into nodes, which keep each value as it was written, and its line."""
    _check_shape(text)
    return yaml.compose(text, yaml.SafeLoader)


def _check_shape(text: str) -> None:
    """Refuse aliases and deep nesting, which let a tiny file exhaust the server."""
    depth = 0
    for event in yaml.parse(text):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
            problem = (
                f"nested over {MAX_DEPTH} deep" if depth > MAX_DEPTH else "aliases are not read"
            )
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(Any, event.start_mark))


def parse_int(text: str | None) -> int | None:
    """Parse a whole number that fits any integer column, or return None."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def normalise_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    """Normalise the keys, so that `Mask-After` and `mask after` both become `mask_after`."""
    return {
        str(key).strip().lower().replace("-", "_").replace(" ", "_"): value
        for key, value in data.items()
    }


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """Describe all of a validation's errors in one line, each starting with its field."""
    sentences = []
    for problem in error.errors():
        field = ".".join(str(step) for step in problem["loc"])
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            sentences.append(unknown("field", field, model.model_fields))
        else:
            message = problem["msg"].removeprefix("Value error, ").rstrip(".")
            sentences.append(f"{field}: {message}." if field else f"{message}.")
    return " ".join(sentences)
