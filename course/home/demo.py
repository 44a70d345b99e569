"""A class of synthetic students, to try teaching with. Its people and words are all invented."""

from datetime import timedelta
from random import Random

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from course.catalogue.shelf import course
from course.classroom.models import Cohort, Member, Role, User
from course.exercises import kinds, work
from course.exercises.models import Assignment, Draft, Grade
from course.exercises.worksheet import Answers
from course.markup.lesson import Exercise, Lesson
from course.wall.wire import Json

SLUG = "demo"
# A colon cannot be typed into a username, so these never collide with a real one.
PREFIX = "demo:"
# A task, its judgment, its heavy item, the tool for that, and the call.
TASKS = (
    ("Plan a week of deliveries", "Weigh which customers can wait", "Find the shortest routes", "A routing solver", "solve_routes(stops, vans=3)"),
    ("Review forty contracts", "Judge which clauses are risky", "Compare every clause with the template", "A diff tool", "diff(contract, template)"),
    ("Audit last year's expenses", "Decide what looks suspicious", "Add up claims by person and month", "A database", "query('select person, month, sum(amount) ...')"),
    ("Draw up the nurses' rota", "Interpret people's wishes", "Fit every shift to the rest rules", "A constraint solver", "solve(shifts, rest_hours=11)"),
)  # fmt: skip
CLUTTER = (
    "Last month's results",
    "Tools it never calls",
    "The whole style guide",
    "Failed attempts",
)
COMMENTS = ("", "A clear task.", "The remainder still holds a search.", "Check the first column.")


@transaction.atomic
def make_demo(students: int) -> tuple[Cohort, User, User]:
    """The class, its instructor and a student. Run again, it only adds any that are lacking."""
    named = {"name": "Demo class (synthetic)", "is_open": False}
    cohort, _ = Cohort.objects.get_or_create(slug=SLUG, defaults=named)
    instructor, _ = _person(cohort, "instructor", "Synthetic Instructor", Role.INSTRUCTOR)
    exercises = [(lesson, e) for lesson in course().lessons.values() for e in lesson.all(Exercise)]
    due_at = (timezone.now() + timedelta(days=7)).replace(
        hour=23, minute=59, second=0, microsecond=0
    )
    for _, exercise in exercises:
        Assignment.objects.get_or_create(
            cohort=cohort, exercise_id=exercise.id, defaults={"due_at": due_at}
        )
    people = [
        _person(cohort, f"{n:03}", f"Synthetic Student {n:03}", Role.STUDENT)
        for n in range(1, students + 1)
    ]
    for number, (student, is_new) in enumerate(people):
        for lesson, exercise in exercises if is_new else ():
            _work_on(
                student, cohort, instructor, lesson, exercise, Random(f"{number}{exercise.id}")
            )
    return cohort, instructor, people[0][0]


def _person(cohort: Cohort, key: str, name: str, role: Role) -> tuple[User, bool]:
    first_time = {"name": name, "password": make_password(None)}
    user, is_new = User.objects.get_or_create(username=PREFIX + key, defaults=first_time)
    listed = {
        "role": role,
        "name": name,
        "email": f"demo-{key}@example.invalid",
        "login": f"demo-{key}",
    }
    Member.objects.get_or_create(cohort=cohort, user=user, defaults=listed)
    return user, is_new


def _work_on(
    student: User, cohort: Cohort, grader: User, lesson: Lesson, exercise: Exercise, random: Random
) -> None:
    progress, answers = random.random(), _answers(exercise, random)
    if progress < 0.1 or answers is None:
        return
    draft, _ = work.save(student, exercise.id, work.Edit(answers, 0, "demo"))
    if progress < 0.25:
        idle = timedelta(days=random.randrange(7))
        Draft.objects.filter(id=draft.id).update(saved_at=timezone.now() - idle)
        return
    submission = work.submit(student, cohort, lesson, exercise)
    if progress > 0.65 and exercise.kind not in kinds.SELF_MARKING:
        marks = {c["text"]: random.choice((0, 1, 2, 2, 2)) for c in submission.prompt["rubric"]}
        Grade.objects.create(
            submission=submission, grader=grader, marks=marks, comment=random.choice(COMMENTS)
        )


def _answers(exercise: Exercise, random: Random) -> Json | None:
    task, judgment, heavy, tool, call = random.choice(TASKS)
    match exercise.kind:
        case "worksheet":
            clutter = random.sample(CLUTTER, 2)
            return Answers(
                f"[Synthetic] {task}", [judgment, heavy], clutter, heavy, tool, call, judgment
            ).to_json()
        case "question":
            return {"text": f"[Synthetic] {task}. {heavy} with {tool.lower()}."}
        case "choice":
            return {"chosen": [random.choice(exercise.choices).text]}
        case "sort":
            key = kinds.sort_key(exercise)
            return {
                "marks": {
                    text: load if random.random() < 0.75 else "needed" for text, load in key.items()
                }
            }
    return None  # A challenge is checked by real runs, and none is ever made up.
