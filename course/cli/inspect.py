"""Measure another agent's log: OpenAI chat or Responses, Anthropic, or SWE-agent."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.cli.output import add_format, report
from course.errors import BadInputError
from course.wording import counted

if TYPE_CHECKING:
    from course.wall.policy import Policy
    from course.wall.transcript import Transcript


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="JSON or JSON Lines")
    parser.add_argument("--wall", metavar="FILE", help="a policy: say what it would have saved")
    parser.add_argument("--export", choices=("chat", "conversation"), help="print the log as this")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.textfiles import read_bytes
    from course.wall.logs import documents, reading, writing
    from course.wall.policy import Policy

    file = arguments.file
    try:
        log = reading.read_log(read_bytes(file, documents.LARGEST), file.stem)
    except BadInputError as error:
        raise BadInputError(f"{file}: {error}") from error

    if arguments.export == "chat":
        chats = [writing.as_chat(transcript) for transcript in log.transcripts]
        print(json.dumps(chats if len(chats) > 1 else chats[0], indent=2))
    elif arguments.export:
        blocks = "\n".join(map(writing.as_conversation, log.transcripts))
        report(arguments, {"conversation": blocks}, blocks.rstrip())
    else:
        policy = Policy.load(arguments.wall) if arguments.wall else None
        figures = [_figures(transcript, policy) for transcript in log.transcripts]
        lines = [f"Format: {log.format}", *map(_line, figures)]
        report(arguments, {"format": log.format, "transcripts": figures}, "\n".join(lines))
    return 0


def _figures(transcript: Transcript, policy: Policy | None) -> dict[str, Any]:
    from course.wall.meter import reread
    from course.wall.replay import replay

    return {
        "title": transcript.title,
        "tokens_read": transcript.tokens_read,
        "tokens_reread": sum(reread(transcript)),
        "tool_calls": sum(block.kind == "call" for block in transcript.blocks),
        "iterations": [{"wall_tokens": it.wall.tokens} for it in transcript.iterations],
        "with_policy": asdict(replay(transcript, policy)) if policy else None,
    }


def _line(figures: dict[str, Any]) -> str:
    line = (
        f"{figures['title']}: {counted(len(figures['iterations']), 'iteration')}, "
        f"{counted(figures['tool_calls'], 'tool call')}, {figures['tokens_read']:,} tokens read "
        f"(counted), of which {figures['tokens_reread']:,} had been read before."
    )
    if saving := figures["with_policy"]:
        line += f" With the policy: {'about ' * saving['is_estimate']}{saving['after']:,}."
    return line
