"""Report trends in the site's health. It needs no model."""

from argparse import ArgumentParser, Namespace

from course.cli.cognition_tasks import add_class_options, run_task


def configure(parser: ArgumentParser) -> None:
    add_class_options(parser)


def run(arguments: Namespace) -> int:
    return run_task(arguments, "engine_audit")
