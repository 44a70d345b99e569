"""Run only the worker, beside `serve --no-worker`."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    """The worker takes no options."""


def run(arguments: Namespace) -> int:
    from course.jobs.worker import serve_jobs
    from course.site.startup import open_database

    open_database()
    print("The worker is running (Ctrl-C stops it)", flush=True)
    serve_jobs()
