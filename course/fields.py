"""Reading named fields as people type them, and saying which one is wrong."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from course.errors import unknown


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
