"""Fill a class called demo with synthetic students, work and grades."""

from argparse import ArgumentParser, Namespace

from course.cli.output import add_format, report
from course.lib.errors import BadInputError

MAX_STUDENTS = 5000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--students", type=int, default=30, metavar="N", help="how many")
    add_format(parser)


def run(arguments: Namespace) -> int:
    if not 1 <= arguments.students <= MAX_STUDENTS:
        raise BadInputError(f"--students must be from 1 to {MAX_STUDENTS}.")
    from course.site.startup import open_database

    open_database()
    from course.classroom import links
    from course.home.demo import make_demo
    from course.web.server import last_address

    cohort, instructor, student = make_demo(arguments.students)
    paths = {"instructor": links.issue(instructor), "student": links.issue(student)}
    lines = (f"Sign in as its {who}: {last_address()}{path}" for who, path in paths.items())
    text = "\n".join([f"{cohort} is ready. With `leanwall serve` running:", *lines])
    report(arguments, {"class": cohort.slug, "sign_in": paths}, text)
    return 0
