"""The list of commands, and the one place where an error becomes a line and an exit status."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from types import ModuleType
from typing import NoReturn

from course.config import OBJECTS_BETWEEN_COLLECTIONS
from course.lib.errors import BadInputError, LeanwallError

COMMANDS = (
    "serve",
    "worker",
    "sign-in",
    "key",
    "demo",
    "roster",
    "backup",
    "restore",
    "agent",
    "trial",
    "inspect",
    "why",
    "record",
    "cognition",
    "thoughts",
    "self-observe",
    "engine-audit",
    "new",
    "lint",
    "export-site",
    "model",
    "doctor",
)
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See: {self.prog} --help\n")


def module_of(command: str) -> ModuleType:
    """Each command is a module with a docstring, `configure(parser)` and `run(arguments)`."""
    return import_module(f"course.cli.{command.replace('-', '_')}")


def build_parser() -> Parser:
    parser = Parser(prog="leanwall", description="A course and a lab for context engineering.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = module_of(name)
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, TextIOWrapper):  # A terminal may not be able to show every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = build_parser().parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except LeanwallError as error:
        print(f"leanwall: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInputError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        from course.site.log_format import cause_of, is_outage

        if not is_outage(error):
            raise
        print(f"leanwall: Cannot use the database: {cause_of(error)}.", file=sys.stderr)
        return 1
    return status
