"""Recording a grade, and finding the next piece of work to grade."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.db import transaction
from django.http import QueryDict

from course.classroom.models import STAFF, Cohort, User
from course.exercises import kinds
from course.exercises.models import Grade, Submission
from course.exercises.scoring import LEVELS, levels_for
from course.exercises.standing import Standing
from course.wall.wire import Json


class OvertakenError(Exception):
    """Someone else graded this after the page was opened."""


def marks_from(post: QueryDict, rubric: list[Json], before: Grade | None) -> dict[str, int]:
    """Criteria that the page did not ask about keep their marks."""
    allowed = {str(level): level for level in range(len(LEVELS))}
    earlier = levels_for(rubric, before.marks if before else {})
    levels = (
        allowed.get(post.get(f"mark.{c['text']}", ""), was)
        for c, was in zip(rubric, earlier, strict=True)
    )
    return {c["text"]: level for c, level in zip(rubric, levels, strict=True) if level is not None}


@transaction.atomic
def record(submission: Submission, grader: User, rubric: list[Json], post: QueryDict) -> Grade:
    Submission.objects.select_for_update().get(id=submission.id)
    is_own = submission.cohort is None
    latest = submission.grades.filter(is_own=is_own).last()
    marks = marks_from(post, rubric, latest)
    comment = post.get("comment", "").replace("\r\n", "\n").replace("\0", "")
    flagged = "flagged" in post
    if latest and (latest.marks, latest.comment, latest.flagged) == (marks, comment, flagged):
        return latest
    if latest and not is_own and post.get("based_on") != str(latest.id):
        raise OvertakenError
    return submission.grades.create(
        grader=grader, is_own=is_own, marks=marks, comment=comment, flagged=flagged
    )


@dataclass(frozen=True)
class Pile:
    """Which work a grader is going through. It travels in the address."""

    criterion: int | None
    share: tuple[int, int] | None

    @classmethod
    def asked_for(cls, query: QueryDict, cohort: Cohort, grader: User, criteria: int) -> "Pile":
        numbers = {str(number + 1): number for number in range(criteria)}
        staff = list(
            cohort.members.filter(role__in=STAFF).exclude(user=None).values_list("user", flat=True)
        )
        shares = query.get("mine") and grader.id in staff
        return cls(
            numbers.get(query.get("criterion", "")),
            (staff.index(grader.id), len(staff)) if shares else None,
        )

    def holds(self, standing: Standing) -> bool:
        return self.share is None or standing.member.id % self.share[1] == self.share[0]

    def waiting(self, standings: Sequence[Standing]) -> list[Standing]:
        ungraded = (s for s in standings if s.awaits_grading and self.holds(s))
        return [s for s in ungraded if self.criterion is None or s.levels[self.criterion] is None]

    def after(self, standings: Sequence[Standing], present: Standing | None) -> Submission | None:
        """The next that is waiting, going round to the start."""
        start = present.member.id if present else 0
        others = (standing for standing in self.waiting(standings) if standing.member.id != start)
        following = min(others, key=lambda s: (s.member.id < start, s.member.id), default=None)
        return following.submission if following else None


def changes(before: Submission, after: Submission) -> list[tuple[str, str]]:
    old, new = kinds.as_lines(before.answers), kinds.as_lines(after.answers)
    spans = SequenceMatcher(None, old, new).get_opcodes()
    return [
        (sign, line)
        for tag, a, b, c, d in spans
        if tag != "equal"
        for sign, lines in (("removed", old[a:b]), ("added", new[c:d]))
        for line in lines
    ]


def most_missorted(standings: Sequence[Standing], most: int = 5) -> list[tuple[str, str, int]]:
    """Lines, their true load, and how many students put them in the other column."""
    submissions = (
        s.submission for s in standings if s.submission and s.submission.prompt["kind"] == "sort"
    )
    wrong = Counter(
        (text, load)
        for submission in submissions
        for text, load in submission.prompt["key"]["loads"].items()
        if submission.answers["marks"].get(text, load) != load
    )
    return [(text, load, count) for (text, load), count in wrong.most_common(most)]
