"""Measure another agent's log: OpenAI chat or Responses, Anthropic, or SWE-agent."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.cli.output import add_format, print_stderr, report
from course.lib.errors import BadInputError
from course.lib.wording import counted, dollars

if TYPE_CHECKING:
    from course.wall.policy import Policy
    from course.wall.pricing import Price
    from course.wall.transcript import Transcript


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="JSON or JSON Lines")
    parser.add_argument("--wall", metavar="FILE", help="a policy: say what it would have saved")
    parser.add_argument("--model", metavar="M", help="price the saving at this model's list price")
    parser.add_argument("--export", choices=("chat", "conversation"), help="print the log as this")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.lib.textfiles import read_bytes
    from course.wall.formats import documents, reading, writing
    from course.wall.policy import Policy, unmatched

    file = arguments.file
    try:
        log = reading.read_log(read_bytes(file, documents.MAX_BYTES), file.stem)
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
        price = _price(arguments.model)
        figures = [_figures(transcript, policy, price) for transcript in log.transcripts]
        lines = [f"Format: {log.format}", *map(_summary, figures)]
        if policy:
            logged = (block for transcript in log.transcripts for block in transcript.blocks)
            for warning in unmatched(policy, logged, "this log"):
                print_stderr(f"leanwall: warning: {warning}")
            price_source = (
                f"the list price of {arguments.model}" if arguments.model else "an example price"
            )
            lines.append(
                f"Costs are for reading, at {price_source}: ${price.input:g} a million tokens."
            )
        report(arguments, {"format": log.format, "transcripts": figures}, "\n".join(lines))
    return 0


def _price(model: str | None) -> Price:
    from course.agent.models import Model
    from course.agent.prices import list_price
    from course.wall.pricing import EXAMPLE_PRICE

    if price := list_price(Model(model)) if model else EXAMPLE_PRICE:
        return price
    raise BadInputError(f"No list price is known for {model}. Leave --model out for an example.")


def _figures(transcript: Transcript, policy: Policy | None, price: Price) -> dict[str, Any]:
    from course.wall.meter import reread
    from course.wall.replay import replay

    return {
        "title": transcript.title,
        "tokens_read": transcript.tokens_read,
        "tokens_reread": sum(reread(transcript)),
        "tool_calls": sum(block.kind == "call" for block in transcript.blocks),
        "iterations": [{"wall_tokens": it.wall.tokens} for it in transcript.iterations],
        "with_policy": asdict(replay(transcript, policy, price)) if policy else None,
    }


def _summary(figures: dict[str, Any]) -> str:
    line = (
        f"{figures['title']}: {counted(len(figures['iterations']), 'iteration')}, "
        f"{counted(figures['tool_calls'], 'tool call')}, {figures['tokens_read']:,} tokens read "
        f"(counted), of which {figures['tokens_reread']:,} had been read before."
    )
    if saving := figures["with_policy"]:
        line += f" With the policy: {'about ' * saving['is_estimate']}{saving['after']:,}."
        for prefix, cache in (("", "no cache"), ("cached_", "a cache")):
            before, after = (
                dollars(saving[f"{prefix}cost_{when}"]) for when in ("before", "after")
            )
            line += f" With {cache} it costs {after}, against {before} as it ran."
    return line
