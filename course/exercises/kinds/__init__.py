"""The kinds of exercise. Each module reads, shows and marks the answers of one kind."""

from course.exercises.kinds.base import Kind, as_lines, is_blank
from course.exercises.kinds.challenge import Challenge
from course.exercises.kinds.choice import Choice
from course.exercises.kinds.code import Code
from course.exercises.kinds.question import Question
from course.exercises.kinds.sort import Sort
from course.exercises.kinds.worksheet import Worksheet

__all__ = ["KINDS", "SELF_MARKING", "Kind", "as_lines", "is_blank"]

KINDS: dict[str, Kind] = {
    kind.name: kind for kind in (Question(), Worksheet(), Choice(), Sort(), Code(), Challenge())
}
SELF_MARKING = [name for name, kind in KINDS.items() if kind.marks_itself]
