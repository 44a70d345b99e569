"""List the thoughts, and rewrite their files from the database."""

from argparse import ArgumentParser, Namespace

from course.cli.cognition_tasks import add_class_options, as_json, as_text, selected_classes
from course.cli.output import report


def configure(parser: ArgumentParser) -> None:
    add_class_options(parser)


def run(arguments: Namespace) -> int:
    cohorts = selected_classes(arguments)

    from course.cognition import files
    from course.cognition.models import Thought

    files.rewrite_quietly()
    chain = [t for t in Thought.objects.select_related("cohort") if t.cohort in (None, *cohorts)]
    text = "\n\n".join(map(as_text, chain)) or "There are no thoughts yet. Run: leanwall cognition"
    report(arguments, {"thoughts": list(map(as_json, chain))}, text)
    return 0
