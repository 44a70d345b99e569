"""A cache of facts about a model's file, such as its hash and speed, in the models folder."""

import json
from contextlib import suppress
from pathlib import Path

from course import config
from course.lib.digests import digest
from course.wall.wire import Json


def read(model_file: Path, topic: str) -> Json:
    """Return the cached facts on a topic. They are empty if the model's file has changed."""
    try:
        facts: Json = json.loads(_path(model_file, topic).read_bytes())
    except (OSError, ValueError):
        return {}
    return facts


def write(model_file: Path, topic: str, facts: Json) -> None:
    with suppress(OSError):  # The folder may be read-only, and the facts can be recomputed.
        path = _path(model_file, topic)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(facts))


def _path(model_file: Path, topic: str) -> Path:
    stat = model_file.stat()
    version = digest(str(model_file), str(stat.st_size), str(stat.st_mtime_ns), length=16)
    return config.models_folder() / "facts" / f"{version}-{topic}.json"
