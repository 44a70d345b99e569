"""Working out points from marks and the prompt in force.

Points are never stored, so that a change to a rubric can re-score everything already graded.
"""

from difflib import get_close_matches

from course.exercises.kinds import KINDS
from course.exercises.models import Submission
from course.wall.wire import Json

LEVELS = ("No", "Partly", "Yes")
FULL = len(LEVELS) - 1


def levels_for(rubric: list[Json], marks: dict[str, int]) -> list[int | None]:
    """A mark follows its criterion through reordering and rewording. A new criterion has none."""
    texts = [criterion["text"] for criterion in rubric]
    orphans = [text for text in marks if text not in texts]
    levels: list[int | None] = []
    for text in texts:
        if text not in marks and (close := get_close_matches(text, orphans, n=1, cutoff=0.7)):
            text = close[0]
            orphans.remove(text)
        levels.append(marks.get(text))
    return levels


def rubric_score(prompt: Json, marks: dict[str, int]) -> float | None:
    """The points that the marks earn, or None until every criterion is marked."""
    levels = levels_for(prompt["rubric"], marks)
    if None in levels:
        return None
    pairs = zip(prompt["rubric"], levels, strict=True)
    points = sum(criterion["points"] * (level or 0) / FULL for criterion, level in pairs)
    return float(round(points, 2))


def automatic_score(prompt: Json, submission: Submission) -> float | None:
    share = KINDS[submission.kind].share_right(prompt, submission)
    return None if share is None else float(round(prompt["points"] * share, 2))
