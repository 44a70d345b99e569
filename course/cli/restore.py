"""Put a backup's data in place, on SQLite or PostgreSQL. The server must be stopped."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course import config
from course.cli.output import add_format, print_stderr, report


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that `backup` wrote")
    parser.add_argument("--force", action="store_true", help="set aside any data that is there")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.backups.archive import KEY
    from course.backups.backup_restore import restore

    aside = restore(arguments.file, force=arguments.force)
    key = config.data_folder() / KEY
    if config.setting("SECRET_KEY") not in ("", key.read_text().strip()):
        print_stderr(
            f"The backup's secret key is in {key}. Set LEANWALL_SECRET_KEY to it, or everyone is "
            "signed out and each sort exercise gets a new wall."
        )
    text = f"Restored. What was there before is in {aside}." if aside else "Restored."
    report(arguments, {"set_aside": str(aside) if aside else None}, text)
    return 0
