"""How far one person has come in each lesson."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from course.classroom.access import own_work
from course.classroom.models import User
from course.exercises.models import Draft, Submission
from course.lab.models import Trial
from course.markup.lesson import Exercise, Lab, Lesson
from course.reading.models import SectionRead


@dataclass(frozen=True)
class Milestone:
    label: str
    done: bool


@dataclass(frozen=True)
class Progress:
    lesson: Lesson
    milestones: list[Milestone]
    done: int
    total: int
    resume_at: str


def progress_of(user: User | None, lessons: Iterable[Lesson]) -> list[Progress]:
    read = set(SectionRead.objects.filter(reader=user).values_list("lesson_slug", "section_id"))
    own = own_work(user)
    drafted = set(Draft.objects.filter(own).values_list("exercise_id", flat=True))
    submitted = set(Submission.objects.filter(own).values_list("exercise_id", flat=True))
    finished = Trial.objects.filter(own, runs__outcome__in=("passed", "failed"))
    ran = set(finished.values_list("lab_id", flat=True))

    def of(lesson: Lesson) -> Progress:
        unread = [s.id for s in lesson.sections if (lesson.slug, s.id) not in read]
        sections = len(lesson.sections)
        reading = Milestone(f"{sections - len(unread)} of {sections} sections read", not unread)
        tasks = [
            *(_exercise(e, e.id in drafted, e.id in submitted) for e in lesson.all(Exercise)),
            *(_lab(lab, lab.id in ran) for lab in lesson.all(Lab)),
        ]
        done = sections - len(unread) + sum(task.done for task in tasks)
        resume_at = unread[0] if 0 < len(unread) < sections else ""
        return Progress(lesson, [reading, *tasks], done, sections + len(tasks), resume_at)

    return [of(lesson) for lesson in lessons]


def by_outcome(progress: Iterable[Progress]) -> list[tuple[str, int, int, list[Lesson]]]:
    """Each outcome, how much of its lessons is done, out of how much, and those lessons."""
    taught: defaultdict[str, list[Progress]] = defaultdict(list)
    for item in progress:
        for outcome in item.lesson.outcomes:
            taught[outcome].append(item)
    return [
        (name, sum(p.done for p in own), sum(p.total for p in own), [p.lesson for p in own])
        for name, own in taught.items()
    ]


def _exercise(exercise: Exercise, drafted: bool, submitted: bool) -> Milestone:
    state = "submitted" if submitted else "in draft" if drafted else "not started"
    return Milestone(f"{exercise.kind.capitalize()} {state}", submitted)


def _lab(lab: Lab, ran: bool) -> Milestone:
    return Milestone(f"{lab.scenario.name.capitalize()} lab {'run' if ran else 'not run'}", ran)
