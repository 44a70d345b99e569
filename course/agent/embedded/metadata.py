"""What this machine has found out about a model's file, kept in the models folder."""

import json
from contextlib import suppress
from pathlib import Path

from course import config
from course.lib.digests import digest
from course.wall.wire import Json


def read(model_file: Path, topic: str) -> Json:
    """Empty if nothing is known, as after the model's file has changed."""
    try:
        facts: Json = json.loads(_path(model_file, topic).read_bytes())
    except (OSError, ValueError):
        return {}
    return facts


def write(model_file: Path, topic: str, facts: Json) -> None:
    with suppress(OSError):  # The folder may be read-only, and all of this can be found again.
        path = _path(model_file, topic)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(facts))


def _path(model_file: Path, topic: str) -> Path:
    stat = model_file.stat()
    version = digest(str(model_file), str(stat.st_size), str(stat.st_mtime_ns), length=16)
    return config.models_folder() / "facts" / f"{version}-{topic}.json"
