"""What `inspect` says of a whole log: each conversation, with its sub-agents counted apart."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from heapq import nlargest

from course.lib.wording import counted, dollars
from course.wall.diagnosis.as_json import as_json
from course.wall.diagnosis.as_text import as_lines
from course.wall.diagnosis.report import Diagnosis
from course.wall.meter import reread
from course.wall.policy import Policy
from course.wall.pricing import EXAMPLE_PRICE
from course.wall.transcript import Transcript
from course.wall.wire import Json

MOST_DIAGNOSED = 3
"""In text, only this many conversations get more than a line: those that read the most."""


@dataclass(frozen=True)
class LogReport:
    diagnoses: list[Diagnosis]
    """One for each transcript. A sub-agent's follows its main conversation's."""
    policy: Policy | None
    """A person's own policy, to try beside the rules that the diagnosis offers."""

    def to_json(self) -> list[Json]:
        conversations: list[Json] = []
        for diagnosis in self.diagnoses:
            figures = self._figures(diagnosis)
            if diagnosis.transcript.subagent and conversations:
                conversations[-1]["subagents"].append(figures)
            else:
                conversations.append(figures | {"subagents": []})
        return conversations

    def lines(self) -> Iterator[str]:
        def importance(diagnosis: Diagnosis) -> tuple[bool, int]:
            return not diagnosis.transcript.subagent, diagnosis.transcript.tokens_read

        in_full = nlargest(MOST_DIAGNOSED, self.diagnoses, key=importance)
        others = [each for each in self.diagnoses if each not in in_full]
        for diagnosis in (each for each in self.diagnoses if each in in_full):
            yield from ("", self._summary(diagnosis), *as_lines(diagnosis))
        if others:
            yield from ("", f"{len(others):,} more, each diagnosed with --format json:")
            yield from map(self._summary, others)

    def _figures(self, diagnosis: Diagnosis) -> Json:
        transcript = diagnosis.transcript
        return {
            "title": transcript.title,
            "model": transcript.origin.model or None,
            "subagent": transcript.subagent or None,
            "tokens_read": transcript.tokens_read,
            "tokens_reread": sum(reread(transcript)),
            "tokens_reported": transcript.tokens_reported,
            "tool_calls": _tool_calls(transcript),
            "iterations": [{"wall_tokens": it.wall.tokens} for it in transcript.iterations],
            "with_policy": asdict(diagnosis.saving(self.policy)) if self.policy else None,
            **as_json(diagnosis),
        }

    def _summary(self, diagnosis: Diagnosis) -> str:
        transcript = diagnosis.transcript
        line = (
            f"{transcript.title}: "
            f"{counted(len(transcript.iterations), 'iteration')}, "
            f"{counted(_tool_calls(transcript), 'tool call')}, {transcript.tokens_read:,} tokens "
            f"read (counted), of which {sum(reread(transcript)):,} had been read before."
        )
        if self.policy is None:
            return line
        saving = diagnosis.saving(self.policy)
        line += (
            f" With the policy: {'about ' * saving.is_estimate}{saving.after:,}."
            f" With no cache it costs {dollars(saving.cost_after)},"
            f" against {dollars(saving.cost_before)} as it ran."
            f" With a cache it costs {dollars(saving.cached_cost_after)},"
            f" against {dollars(saving.cached_cost_before)} as it ran."
        )
        example = f" These are at an example price: ${EXAMPLE_PRICE.input:g} a million tokens."
        return line if diagnosis.price else line + example


def _tool_calls(transcript: Transcript) -> int:
    return len({block.key for block in transcript.blocks if block.kind == "call"})
