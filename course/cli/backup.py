"""Copy all data into one file. The server may be running."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course.cli.output import add_format, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="where to write it")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.backups.backup_restore import back_up

    back_up(arguments.file)
    text = f"Backed up to {arguments.file}. It holds students' work and the secret key."
    report(arguments, {"file": str(arguments.file)}, text)
    return 0
