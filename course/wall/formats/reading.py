"""Read a log: find the reader that recognises its records, and title its conversations."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from course.lib.errors import BadInputError
from course.wall.formats.block_store import MAX_BLOCKS, TOO_MANY_BLOCKS
from course.wall.formats.builder import Builder
from course.wall.formats.documents import read_records
from course.wall.formats.readers import (
    atif,
    calls,
    claude_code,
    codex,
    conversations,
    gemini_cli,
    inspect_ai,
    openhands,
    otel,
    swe_agent,
)
from course.wall.transcript import Skipped, Transcript

MAX_TRANSCRIPTS = 20_000
UNRECOGNISED = (
    "This is JSON, but not a log we know. Expected the messages of a model's API or of an agent "
    "framework, a coding agent's session, a trajectory, an Inspect log or OpenTelemetry spans."
)


class Reader(Protocol):
    def recognise(self, records: list[Any], /) -> str:
        """Return the format's name if the records have its shape, and otherwise ""."""

    def read(self, records: list[Any], /) -> Iterable[Builder]:
        """Yield each conversation, then its sub-agents. One with no blocks only names skips."""


READERS: tuple[Reader, ...] = (
    claude_code, codex, gemini_cli, atif, inspect_ai, openhands, otel, swe_agent, calls,
    conversations,
)  # fmt: skip
"""The most particular come first, since the others' files hold plain messages too."""


@dataclass(frozen=True)
class Log:
    format: str
    transcripts: list[Transcript]

    @property
    def skipped(self) -> list[Skipped]:
        """What was skipped in the whole file, with one entry for each kind."""
        counts: Counter[tuple[str, str]] = Counter()
        for each in (each for transcript in self.transcripts for each in transcript.skipped):
            counts[each.what, each.reason] += each.count
        return [Skipped(*kind, count) for kind, count in counts.items()]


def read_log(data: bytes, title: str) -> Log:
    records, skipped = read_records(data)
    for reader in READERS:
        if name := reader.recognise(records):
            return Log(name, _titled(_with_blocks(reader.read(records), skipped), title))
    raise BadInputError(UNRECOGNISED if records else "The log holds no messages.")


def _with_blocks(found: Iterable[Builder], skipped: list[Skipped]) -> list[Builder]:
    """Keep the conversations that hold anything. The first also names the whole file's skips."""
    logs, blocks = [], 0
    for log in found:
        if log.blocks:
            logs.append(log)
        else:
            skipped += log.skipped
        if (blocks := blocks + len(log.blocks)) > MAX_BLOCKS:
            raise BadInputError(TOO_MANY_BLOCKS)
        if len(logs) > MAX_TRANSCRIPTS:
            raise BadInputError(f"The log holds over {MAX_TRANSCRIPTS:,} conversations. Split it.")
    if not logs:
        only = f" It has only {'; '.join(map(str, skipped[:3]))}." if skipped else ""
        raise BadInputError(f"The log holds no messages.{only}")
    for each in skipped:
        logs[0].skip(each.what, each.reason, each.count)
    return logs


def _titled(logs: list[Builder], title: str) -> list[Transcript]:
    if all(log.subagent for log in logs):  # A sub-agent's own file has nothing to stay out of.
        for log in logs:
            log.name, log.subagent = f"sub-agent {log.subagent}", ""
    several = sum(not log.subagent for log in logs) > 1
    transcripts, main, number = [], title, 0
    for log in logs:
        if not log.subagent:
            number += 1
            main = f"{title} ({log.name or number})" if several else title
        own = f"{main}: sub-agent {log.subagent}" if log.subagent else main
        transcripts.append(log.transcript(own))
    return transcripts
