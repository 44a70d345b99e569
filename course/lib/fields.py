"""Reading named fields as people type them, and saying which one is wrong."""

from collections.abc import Mapping
from typing import Any, cast

import yaml
from pydantic import BaseModel, ValidationError

from course.lib.errors import unknown

DEEPEST = 20


def load_yaml(text: str) -> Any:
    """Without aliases or deep nesting, by which a few lines could take for ever to read."""
    depth = 0
    for event in yaml.parse(text):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST or isinstance(event, yaml.AliasEvent):
            problem = f"nested over {DEEPEST} deep" if depth > DEEPEST else "aliases are not read"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=cast(Any, event.start_mark))
    return yaml.safe_load(text)


def typed_number(text: str | None) -> int | None:
    """None unless it is a whole number that any database column can hold."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else None


def normalise_keys(data: Mapping[Any, Any]) -> dict[str, Any]:
    """`Mask-After` and `mask after` both mean `mask_after`."""
    return {
        str(key).strip().lower().replace("-", "_").replace(" ", "_"): value
        for key, value in data.items()
    }


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    """Every fault in one line, each led by its field."""
    sentences = []
    for fault in error.errors():
        field = ".".join(str(step) for step in fault["loc"])
        if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
            sentences.append(unknown("field", field, model.model_fields))
        else:
            message = fault["msg"].removeprefix("Value error, ").rstrip(".")
            sentences.append(f"{field}: {message}." if field else f"{message}.")
    return " ".join(sentences)
