"""A whole search: repeat the call, then look for causes and, in a failed run, for a remedy."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby, zip_longest

from course.agent.decisions import Decision
from course.why.search.answers import Answers, LimitError
from course.why.search.evidence import NOTHING, Evidence, Removed
from course.why.search.lines import Line
from course.why.search.narrowing import Narrowing
from course.why.search.question import Question
from course.why.search.report import Found, Quote, Report, Section, Subject

DEFAULT_LIMIT = 96
MOST_FINDINGS: dict[Subject, int] = {"cause": 3, "remedy": 1}

Trial = Callable[[list[Line]], tuple[bool, Decision]]
"""Asks without some lines. Returns whether the outcome recurred, and what the model decided."""


class Inquiry:
    def __init__(self, question: Question, answers: Answers) -> None:
        question.check()
        self._question, self._answers = question, answers
        self._is_at_limit = False
        for_cause, for_remedy = answers.reader(), answers.reader()

        def recurs(removed: list[Line]) -> tuple[bool, Decision]:
            decision = question.decide(for_cause, removed)
            return question.is_same(decision), decision

        def fails(removed: list[Line]) -> tuple[bool, Decision]:
            passed, decision = question.run_on(for_remedy, removed)
            return not passed, decision

        # Both questions begin with the extraneous lines, so one call often answers both.
        lines, extraneous = question.lines, question.extraneous if question.before else []
        self._strands = [_Strand("cause", recurs, lines, range(len(lines)), extraneous)]
        if question.before:
            self._strands.append(_Strand("remedy", fails, lines, extraneous))

    def run(self, on_finding: Callable[[], object] = lambda: None) -> None:
        """Search until there is no more to find, or no call is left. `report` is always valid."""
        try:
            if not self._strands[0].reproduces():
                return
            # The two questions take turns, so that each has an answer before either is refined.
            for _ in zip_longest(*(strand.steps(on_finding) for strand in self._strands)):
                pass
        except LimitError:
            self._is_at_limit = True

    @property
    def report(self) -> Report:
        replies = self._answers.replies
        costs = [reply.cost for reply in replies if reply.cost is not None]
        sections = [strand.section for strand in self._strands]
        return Report(
            str(self._question.decision),
            self._answers.limit,
            sections[:1] if sections[0].reproduced is False else sections,
            calls=len(replies),
            cost=sum(costs) if len(costs) == len(replies) else None,
            seconds=sum(reply.seconds or 0 for reply in replies),
            is_at_limit=self._is_at_limit,
        )


class _Strand:
    """The search for the answer to one question."""

    def __init__(
        self,
        subject: Subject,
        trial: Trial,
        lines: list[Line],
        candidates: Iterable[int],
        likely: Iterable[int] = (),
    ) -> None:
        self._subject, self._trial, self._lines = subject, trial, lines
        self._evidence = Evidence(self._recurs)
        blocks = {number: lines[number].place for number in candidates}
        most = MOST_FINDINGS[subject]
        self._narrowing = Narrowing(self._evidence, blocks, most, frozenset(likely))
        self._reproduced: bool | None = None
        self._instead: dict[Removed, str] = {}

    def reproduces(self) -> bool:
        if self._reproduced is None:
            self._reproduced = self._evidence.reproduces()
        return self._reproduced

    def steps(self, on_finding: Callable[[], object]) -> Iterator[None]:
        if self.reproduces():
            for _ in self._narrowing.steps():
                on_finding()
                yield

    @property
    def section(self) -> Section:
        evidence, narrowing = self._evidence, self._narrowing
        found = [
            Found(
                self._quotes(finding.lines, joined=not finding.is_narrowed),
                finding.is_narrowed,
                replace(evidence.tallies[finding.lines]),
                self._instead[finding.lines],
                finding.p_value,
            )
            for finding in narrowing.findings
        ]
        return Section(
            self._subject,
            replace(evidence.baseline),
            self._reproduced,
            evidence.is_steady,
            found,
            self._quotes(narrowing.suspects, joined=True),
            narrowing.is_finished or self._reproduced is False,
            self._instead.get(NOTHING, ""),
        )

    def _recurs(self, removed: Removed) -> bool:
        recurred, decision = self._trial([self._lines[number] for number in removed])
        if not recurred:
            self._instead[removed] = str(decision)
        return recurred

    def _quotes(self, numbers: Removed, *, joined: bool) -> list[Quote]:
        """A quote for each line or, if `joined`, for each run of lines in one block."""

        def run_of(pair: tuple[int, int]) -> tuple[int, int]:
            index, number = pair
            return self._lines[number].place, number - index if joined else number

        quotes = []
        for _, run in groupby(enumerate(sorted(numbers)), run_of):
            lines = [self._lines[number] for _, number in run]
            placement, start, end = lines[0].placement, lines[0].start, lines[-1].end
            text, block = placement.text[start:end].rstrip(), placement.block
            quotes.append(Quote(text, block.key, block.label[:80], start, start + len(text)))
        return quotes
