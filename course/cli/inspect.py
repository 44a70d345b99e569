"""Diagnose another agent's log: what it read, what drowned it, and the rules that would help."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from course.cli.output import add_format, print_stderr, report
from course.lib.errors import BadInputError

if TYPE_CHECKING:
    from course.wall.formats.reading import Log
    from course.wall.pricing import Price


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="an agent's log")
    parser.add_argument("--wall", metavar="FILE", help="a policy: say what it would have saved")
    parser.add_argument(
        "--model", metavar="M", help="price savings at this model's list price, not the log's own"
    )
    parser.add_argument("--export", choices=("chat", "conversation"), help="print the log as this")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.wall.formats import writing
    from course.wall.log_files import open_log

    log = open_log(arguments.file)
    if not arguments.export:
        _diagnose(log, arguments)
        return 0
    for each in log.skipped:
        print_stderr(f"leanwall: skipped {each}")
    if arguments.export == "chat":
        chats = [writing.as_chat(transcript) for transcript in log.transcripts]
        print(json.dumps(chats if len(chats) > 1 else chats[0], indent=2))
    else:
        blocks = "\n".join(map(writing.as_conversation, log.transcripts))
        report(arguments, {"conversation": blocks}, blocks.rstrip())
    return 0


def _diagnose(log: Log, arguments: Namespace) -> None:
    from course.agent.prices import price_of
    from course.wall.diagnosis.log_report import LogReport
    from course.wall.diagnosis.report import Diagnosis
    from course.wall.policy import Policy, unmatched

    policy = Policy.load(arguments.wall) if arguments.wall else None
    if policy:
        logged = (block for transcript in log.transcripts for block in transcript.blocks)
        for warning in unmatched(policy, logged, "this log"):
            print_stderr(f"leanwall: warning: {warning}")
    model = arguments.model or ""
    chosen = _list_price(model) if model else None
    whole = LogReport([Diagnosis(t, chosen or price_of(t), model) for t in log.transcripts], policy)
    if arguments.format == "json":
        skipped = [asdict(each) for each in log.skipped]
        document = {"format": log.format, "transcripts": whole.to_json(), "skipped": skipped}
        report(arguments, document, "")
    else:
        skipped_lines = (f"Skipped {each}" for each in log.skipped)
        report(
            arguments, None, "\n".join((f"Format: {log.format}", *skipped_lines, *whole.lines()))
        )


def _list_price(model: str) -> Price:
    from course.agent.prices import price_named

    if price := price_named(model):
        return price
    raise BadInputError(f"No list price is known for {model}. Leave --model out, or name another.")
