"""Measure a class's thought chain, and name its blind spots."""

from argparse import ArgumentParser, Namespace

from course.cli.cognition_tasks import add_class_options, run_task


def configure(parser: ArgumentParser) -> None:
    add_class_options(parser, calls_model=True)


def run(arguments: Namespace) -> int:
    return run_task(arguments, "self_observation")
