"""The gradebook of a large class, beside that of a tenth of it.

Each round opens the small page ten times and the large one once, so that both meet the same machine
and bear their share of garbage collection.
"""

import os
import tempfile
import time
import tracemalloc
from statistics import median
from typing import Any

from course.site.startup import open_database

ROUNDS, STUDENTS = 7, 3000


def seconds(client: Any, address: str, times: int) -> float:
    began = time.perf_counter()
    for _ in range(times):
        assert client.get(address).status_code == 200
    return (time.perf_counter() - began) / times


def peak_megabytes(client: Any, address: str) -> float:
    tracemalloc.start()
    client.get(address)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def gradebooks(size: int) -> list[str]:
    from course.classroom.models import Cohort
    from course.exercises.models import Assignment, Submission
    from course.home.demo import make_demo

    large, *_ = make_demo(size + size // 10)
    small = Cohort.objects.create(slug="small", name="Small")
    moved = [member.user_id for member in large.students[: size // 10]]
    large.members.filter(user__in=moved).update(cohort=small)
    Submission.objects.filter(owner__in=moved).update(cohort=small)
    for assignment in Assignment.objects.filter(cohort=large).values("exercise_id", "due_at"):
        Assignment.objects.create(cohort=small, **assignment)
    return [f"/classes/{cohort.slug}/gradebook/" for cohort in (small, large)]


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(LEANWALL_DATA=data, LEANWALL_DATABASE_URL="")
        open_database()

        from django.test import Client

        from course.classroom.links import owner

        client = Client(SERVER_NAME="localhost")
        client.force_login(owner())
        small, large = gradebooks(STUDENTS)
        rounds = [(seconds(client, small, 10), seconds(client, large, 1)) for _ in range(ROUNDS)]
        tenth, whole = map(median, zip(*rounds, strict=True))
        least, most = (peak_megabytes(client, address) for address in (small, large))
        print(
            f"{STUDENTS:,} students: {whole:.2f} s and {most:.0f} MB, which is "
            f"{whole / tenth:.1f} × the time and {most / least:.1f} × the memory"
        )


if __name__ == "__main__":
    main()
