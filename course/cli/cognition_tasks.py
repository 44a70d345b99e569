"""Options and output shared by the four commands of the cognition service."""

from __future__ import annotations

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from course.cli.output import add_format, report
from course.lib.errors import BadInputError, unknown

if TYPE_CHECKING:
    from course.classroom.models import Cohort
    from course.cognition.models import Thought

WORST_FIRST = ("failed", "done", "skipped", "nothing_new")


def add_class_options(parser: ArgumentParser, *, calls_model: bool = False) -> None:
    parser.add_argument("--class", dest="slug", metavar="SLUG", help="by default, every class")
    if calls_model:
        parser.add_argument(
            "--allow-hosted",
            action="store_true",
            help="this once, let anonymised student work go to a hosted model",
        )
    add_format(parser)


def selected_classes(arguments: Namespace) -> list[Cohort]:
    """Open the database, and return the class that --class names, or every class."""
    from course.site.startup import open_database

    open_database()

    from course.classroom.models import Cohort

    known = {cohort.slug: cohort for cohort in Cohort.objects.all()}
    if arguments.slug and arguments.slug not in known:
        raise BadInputError(unknown("class", arguments.slug, known))
    return [known[arguments.slug]] if arguments.slug else list(known.values())


def run_task(arguments: Namespace, task: str) -> int:
    cohorts = selected_classes(arguments)

    from course.cognition.models import Task
    from course.cognition.tasks import run_now

    hosted = getattr(arguments, "allow_hosted", False)
    subjects: Iterable[Cohort | None] = [None] if task == Task.AUDIT else cohorts
    cycles = [run_now(task, cohort, allows_hosted=hosted) for cohort in subjects]
    status = min((str(cycle.status) for cycle in cycles), key=WORST_FIRST.index, default="skipped")
    lines = [
        f"{c.cohort or 'The site'}: {c.get_status_display().lower()}. {c.report}" for c in cycles
    ]
    lines = lines or ["There is no class yet. Make one at /classes/, or run: leanwall demo"]
    made = [t for c in cycles for t in c.thoughts.all() if t.cohort in (None, *cohorts)]
    document = {"status": status, "report": "\n".join(lines), "thoughts": list(map(as_json, made))}
    report(arguments, document, "\n\n".join([*map(as_text, made), *lines]))
    return int(status == "failed")


def as_json(thought: Thought) -> dict[str, Any]:
    from course.cognition.files import path_of, provenance

    return provenance(thought) | {"content": thought.content, "file": str(path_of(thought))}


def as_text(thought: Thought) -> str:
    facts = [
        f"{thought.id}. {thought.type}",
        str(thought.cohort or "the site"),
        f"{thought.created_at:%Y-%m-%d}",
        thought.trigger,
        f"seen {thought.strength} times" if thought.strength > 1 else "",
        thought.mark,
    ]
    body = textwrap.fill(thought.content, 88, initial_indent="   ", subsequent_indent="   ")
    return f"{' · '.join(filter(None, facts))}\n{body}"
