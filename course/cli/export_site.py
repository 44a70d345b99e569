"""Write a static copy of the lessons, talks and recorded cockpits, with no notes or answers."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course.cli.output import add_format, report
from course.lib.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="empty, or an earlier export")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.site.startup import open_database

    open_database()
    from course.home.static_site import export_site

    files = export_site(arguments.folder)
    text = f"Wrote {counted(files, 'page')} to {arguments.folder}. Put it on any file host."
    report(arguments, {"folder": str(arguments.folder), "files": files}, text)
    return 0
