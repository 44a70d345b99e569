"""Read what is new in a class, and leave thoughts on it."""

from argparse import ArgumentParser, Namespace

from course.cli.cognition_tasks import add_class_options, run_task


def configure(parser: ArgumentParser) -> None:
    add_class_options(parser, calls_model=True)


def run(arguments: Namespace) -> int:
    return run_task(arguments, "cognition_cycle")
