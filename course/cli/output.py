"""Results go to standard output, as text or one JSON document. All else goes to standard error."""

import json
import sys
from argparse import ArgumentParser, Namespace


def add_format(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="how to print")


def report(arguments: Namespace, document: object, text: str) -> None:
    """Print a command's result: `document` with --format json, and otherwise `text`."""
    print(json.dumps(document, indent=2) if arguments.format == "json" else text)


def print_stderr(message: str) -> None:
    """Print progress or a warning to standard error."""
    print(message, file=sys.stderr, flush=True)
