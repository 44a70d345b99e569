"""What a search is asked: one decision, the wall it was made on, and the model to ask again."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from course.agent import loop, resend
from course.agent.decisions import Decision
from course.agent.faults import ModelError
from course.agent.forks import rewind
from course.agent.models import Model
from course.agent.state import State
from course.lib.errors import BadInputError
from course.wall.diagnosis.coverage import not_logged
from course.wall.meter import locate
from course.wall.transcript import Iteration, Reply, Transcript
from course.why.search.answers import Ask
from course.why.search.lines import Line, lines_of, without


@dataclass(frozen=True)
class Question:
    iteration: Iteration
    """The call as it is sent to `model`."""
    decision: Decision
    model: Model
    phrase: str = ""
    """If given, a reply is the same decision when it holds this."""
    before: State | None = None
    """For a failed run, its state just before the decision."""
    tokens_not_logged: int = 0
    """How much of the original wall a log does not hold."""

    @classmethod
    def about(
        cls,
        transcript: Transcript,
        number: int,
        model: Model,
        *,
        phrase: str = "",
        cap: int | None = None,
        run: State | None = None,
    ) -> Self:
        """`cap` limits the tokens of a reply, and `run` is the state behind a lab's transcript."""
        iteration = iteration_of(transcript, number)
        decision = Decision.made(transcript, iteration)
        if decision.is_empty:
            raise BadInputError(f"No decision was made at iteration {number}.")
        again = resend.addressed_to(model, iteration, transcript, cap)
        before, lacking = before_failure(run, number), not_logged(transcript, iteration)
        return cls(again, decision, model, phrase.strip(), before, lacking)

    def check(self) -> None:
        """Refuse a question that no search could answer."""
        if not self.phrase and not self.decision.calls:
            raise BadInputError(
                "This decision is a reply in words, and a model never repeats those exactly. "
                "Give a phrase from it to look for."
            )
        if not self.decision.says(self.phrase):
            raise BadInputError(
                f"The decision does not say “{self.phrase}”. Give a phrase that it does say."
            )
        if too_large := resend.why_too_large(self.model, self.iteration.wall):
            raise BadInputError(too_large)

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.iteration.wall)

    @cached_property
    def extraneous(self) -> list[int]:
        """The numbers of the lines that hold nothing that the step needed."""
        needs = self.iteration.needs or ()

        def is_needed(line: Line) -> bool:
            block = line.placement.block
            own = (need for need in needs if need.block in (block.id, block.key))
            extents = (extent for need in own for extent in locate(need, line.placement))
            return any(start < line.end and line.start < end for start, end in extents)

        return [number for number, line in enumerate(self.lines) if not is_needed(line)]

    def is_same(self, decision: Decision) -> bool:
        return decision.says(self.phrase) if self.phrase else decision.has_calls_of(self.decision)

    def decide(self, ask: Ask, removed: list[Line], iteration: Iteration | None = None) -> Decision:
        """Ask for the decision, or for a later `iteration` of the run, without some lines."""
        iteration = iteration or self.iteration
        reply = ask(replace(iteration, wall=without(iteration.wall, removed)).request)
        resend.check_whole(reply, self.model, iteration.parameters["max_tokens"])
        return Decision.read(reply, iteration)

    def run_on(self, ask: Ask, removed: list[Line]) -> tuple[bool, Decision]:
        """Run on to the world's verdict, keeping some lines off every wall.

        Returns whether the run passed, and the first decision.
        """
        assert self.before is not None
        state, decisions = self.before, list[Decision]()
        cap = self.iteration.parameters["max_tokens"]
        while state.verdict is None:
            step = loop.next_iteration(state)
            later = resend.addressed_to(self.model, step, state.transcript, cap)
            decisions.append(made := self.decide(ask, removed, later if decisions else None))
            # The decision has been read already, so the loop must not look for a constraint.
            state = loop.advance(state, Reply(made.words, made.calls), replace(step, parameters={}))
        if state.verdict.outcome not in ("passed", "failed"):
            raise ModelError(state.verdict.reason)
        return state.verdict.outcome == "passed", decisions[0]


def iteration_of(transcript: Transcript, number: int) -> Iteration:
    if not 1 <= number <= (last := len(transcript.iterations)):
        raise BadInputError(f"This transcript has iterations 1 to {last}, not {number}.")
    return transcript.iterations[number - 1]


def before_failure(run: State | None, number: int) -> State | None:
    """None unless the run failed, and its scenario says what that iteration needed."""
    if run is None or run.verdict is None or run.verdict.outcome != "failed":
        return None
    return None if run.transcript.iterations[number - 1].needs is None else rewind(run, number)
