"""What a search has found so far, and the sentences that say it."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import TypeAdapter

from course.lib.wording import counted
from course.wall.meter import Load, Mark
from course.wall.wire import Json
from course.why.search.evidence import Tally

Subject = Literal["cause", "remedy"]


@dataclass(frozen=True)
class Quote:
    """A stretch of one block's text."""

    text: str
    block: str
    title: str
    start: int
    end: int


@dataclass(frozen=True)
class Found:
    """Text that must all go before the outcome changes."""

    quotes: list[Quote]
    is_narrowed: bool
    without: Tally
    instead: str
    """What the model decided without it."""
    p_value: float | None = None


@dataclass(frozen=True)
class Section:
    """The answer to one of a search's two questions."""

    subject: Subject
    baseline: Tally = field(default_factory=Tally)
    reproduced: bool | None = None
    """None until the unchanged call has been repeated enough."""
    is_steady: bool = True
    found: list[Found] = field(default_factory=list)
    suspects: list[Quote] = field(default_factory=list)
    is_finished: bool = False
    instead: str = ""
    """Another decision that the model made on the unchanged wall."""

    @property
    def heading(self) -> str:
        if self.subject == "cause":
            return "What the decision turns on"
        return "Which extraneous text, once removed, makes the run pass"

    @property
    def repeats(self) -> str:
        outcome = "The decision recurred" if self.subject == "cause" else "The run failed again"
        return f"{outcome} in {_share(self.baseline)} on the unchanged wall."

    @property
    def conclusion(self) -> str:
        """Empty if there are findings, or may yet be."""
        if self.reproduced is False:
            what = "decision" if self.subject == "cause" else "failure"
            return f"The {what} does not reproduce on this model, so no text can be blamed for it."
        if self.found or not self.is_finished:
            return ""
        if self.subject == "cause":
            return (
                "Nothing is to blame. The model decides the same without each stretch of the "
                "wall, and without all of it but the tools’ names and schemas, any cue, and the "
                "first sentence of a one-line task."
            )
        return "None was found: the run still fails with every extraneous line removed."

    def verdict_on(self, found: Found) -> str:
        it = "it" if len(found.quotes) == 1 else "them"
        outcome = "the decision recurred" if self.subject == "cause" else "the run failed"
        chance = "" if found.p_value is None else f" (corrected p = {found.p_value:.2g})"
        sentence = f"Without {it}, {outcome} in {_share(found.without)}{chance}."
        parts = found.quotes if found.is_narrowed else {quote.block for quote in found.quotes}
        if len(parts) > 1:
            sentence += " They back each other up: any one that stays is enough."
        return sentence

    @property
    def findings(self) -> list[tuple[Found, str]]:
        return [(found, self.verdict_on(found)) for found in self.found]


@dataclass(frozen=True)
class Report:
    decision: str
    limit: int
    sections: list[Section] = field(default_factory=list)
    """The causes and, for a failed run, the remedy."""
    calls: int = 0
    cost: float | None = None
    seconds: float = 0
    is_at_limit: bool = False

    @property
    def reproduced(self) -> bool | None:
        return self.sections[0].reproduced if self.sections else None

    @property
    def summary(self) -> str:
        """A few words on the causes. Empty while there is nothing to say."""
        if self.reproduced is False:
            return "the decision did not reproduce"
        quotes = [q for cause in self.sections[:1] for found in cause.found for q in found.quotes]
        if not quotes:
            return "nothing is to blame" if self.sections and self.sections[0].is_finished else ""
        more = f" and {len(quotes) - 1} more" if quotes[1:] else ""
        return f"it turns on “{quotes[0].text[:80]}{'…' * (len(quotes[0].text) > 80)}”{more}"

    @property
    def marks(self) -> tuple[Mark, ...]:
        """The narrowest come first, so that they show where two overlap."""
        quotes: list[tuple[Quote, Load]] = []
        for section in self.sections:
            quotes += ((q, section.subject) for found in section.found for q in found.quotes)
            quotes += ((quote, "suspect") for quote in section.suspects)
        quotes.sort(key=lambda pair: len(pair[0].text))
        return tuple(Mark(quote.block, load, (quote.start, quote.end)) for quote, load in quotes)

    def to_json(self) -> Json:
        data: Json = _REPORT.dump_python(self, mode="json")
        return data

    @classmethod
    def from_json(cls, data: Json) -> Self:
        report: Self = _REPORT.validate_python(data)
        return report


def _share(tally: Tally) -> str:
    return f"{tally.recurred} of {counted(tally.asked, 'repeat')}"


_REPORT: TypeAdapter[Any] = TypeAdapter(Report)
