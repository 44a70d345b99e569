"""Warnings that a task's experiment would not show what its author thinks it shows."""

from collections.abc import Iterator

from course.scenarios.tasks.answers import are_equal, mentions
from course.scenarios.tasks.task import Problem, Task
from course.wall.tokens import count_tokens

LEAST_RATIO = 1.5
"""How many times larger than the lean wall the crowded one should be."""
FIXED_TOKENS = 40
"""About what the instruction, the tool and the cue add to both walls."""


def warnings_for(task: Task) -> Iterator[Problem]:
    """Check a task that has no errors."""
    others = [option for option in task.options if not are_equal(option, task.answer)]

    def singles_out_the_answer(text: str) -> bool:
        return mentions(text, task.answer) and not any(mentions(text, o) for o in others)

    if singles_out_the_answer(task.task):
        yield Problem("task", "The answer is in the question, so the agent needs no material.")
    if others and singles_out_the_answer("\n".join(task.needed)):
        yield Problem(
            "needed",
            "The answer is the only option that the lean wall mentions, so the agent can pass "
            "there without thinking. Mark as needed what rules the other options out.",
        )
    lean, crowded = wall_sizes(task)
    if crowded < LEAST_RATIO * lean:
        yield Problem(
            "extraneous",
            f"The walls hardly differ in size: about {crowded:,} tokens against {lean:,}. "
            "Add more of the material that really surrounds this task.",
        )


def wall_sizes(task: Task) -> tuple[int, int]:
    """Roughly how many tokens are on the lean wall, and on the crowded one."""
    lean = FIXED_TOKENS + sum(map(count_tokens, {task.task, *task.options, *task.needed}))
    return lean, lean + sum(map(count_tokens, set(task.extraneous)))
