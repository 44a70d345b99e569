"""The tasks that ship with the course, as starting points for a learner's own."""

from functools import cache
from pathlib import Path

from course.scenarios.tasks import file
from course.scenarios.tasks.task import Task


@cache
def examples() -> dict[str, Task]:
    """By name, which is each one's file name."""
    paths = sorted(Path(__file__).with_name("example_files").glob("*.yaml"))
    return {path.stem: file.load(path) for path in paths}
