"""Put a backup's data in place. The server must be stopped."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course.cli.output import add_format, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")
    parser.add_argument("--force", action="store_true", help="set aside any data that is there")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.backups import restore

    aside = restore(arguments.file, force=arguments.force)
    text = f"Restored. What was there before is in {aside}." if aside else "Restored."
    report(arguments, {"set_aside": str(aside) if aside else None}, text)
    return 0
