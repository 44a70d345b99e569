"""Find the text that one decision of an agent turns on, by removing parts and asking again."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course import config
from course.cli.model import fetch
from course.cli.output import add_format, print_stderr, report
from course.lib.errors import BadInputError, LeanwallError
from course.lib.wording import counted, dollars

if TYPE_CHECKING:
    from course.wall.transcript import Reply
    from course.wall.wire import Json, Request
    from course.why.search.question import Question
    from course.why.search.report import Found, Quote, Report, Section

DEFAULT_CALLS = 96
INTERRUPTED = 130


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a log, an exported transcript, or a run's JSON"
    )
    parser.add_argument("--iteration", type=int, metavar="N", help="by default, the last decision")
    parser.add_argument(
        "--conversation", type=int, default=1, metavar="N", help="which one, if FILE has several"
    )
    parser.add_argument(
        "--phrase", default="", metavar="TEXT", help="what to look for in a reply in words"
    )
    parser.add_argument(
        "--calls", type=int, default=DEFAULT_CALLS, metavar="MAX", help="by default, 96"
    )
    parser.add_argument("--model", metavar="M", help="where to send it; by default, LEANWALL_MODEL")
    parser.add_argument(
        "--reply-tokens", type=int, metavar="N", help="the cap on one reply; by default, 4,096"
    )
    parser.add_argument(
        "--journal", type=Path, metavar="FILE", help="keep each reply, so that a search can resume"
    )
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.agent import gateway
    from course.why.search.answers import Answers
    from course.why.search.inquiry import Inquiry
    from course.why.search.journal import Journal

    number, question = _question(arguments)
    model = question.model
    journal = Journal(arguments.journal, model.title)
    _announce(number, question, arguments.calls)

    def ask(request: Request) -> Reply:
        print_stderr(f"Call {len(answers.replies) + 1} of at most {answers.limit}")
        return gateway.complete(model, request)

    shown: list[Found] = []

    def show_findings() -> None:
        for section in inquiry.report.sections:
            for found in (found for found in section.found if found not in shown):
                shown.append(found)
                print_stderr("\n".join([f"Found a {section.subject}:", *_finding(section, found)]))

    answers = Answers(ask, arguments.calls, journal.replies, journal.add)
    inquiry, status, stopped = Inquiry(question, answers), 0, ""
    try:
        inquiry.run(show_findings)
    except KeyboardInterrupt:
        status, stopped = INTERRUPTED, "The search was interrupted."
    except LeanwallError as error:
        print_stderr(f"leanwall: {error}")
        status, stopped = 1, str(error)
    result = inquiry.report
    if result.is_at_limit:
        stopped = f"The search reached its limit of {counted(result.limit, 'call')}: see --calls."
    facts = {"iteration": number, "model": model.title, "calls_from_journal": answers.resumed}
    text = "\n".join(_text(result, model.title, answers.resumed, stopped))
    report(arguments, _document(result) | facts | {"stopped": stopped or None}, text)
    return status


def _question(arguments: Namespace) -> tuple[int, Question]:
    from course.agent.decisions import Decision
    from course.agent.models import Model
    from course.why.search.files import open_transcripts
    from course.why.search.question import Question

    for option in ("calls", "reply_tokens"):
        if (value := getattr(arguments, option)) is not None and value < 1:
            raise BadInputError(f"--{option.replace('_', '-')} must be at least 1.")
    several = open_transcripts(arguments.file)
    if not 1 <= arguments.conversation <= len(several):
        raise BadInputError(f"--conversation must be from 1 to {len(several)} for this file.")
    opened = several[arguments.conversation - 1]
    transcript, number = opened.transcript, arguments.iteration
    if len(several) > 1:
        print_stderr(f"Conversation {arguments.conversation} of {len(several)}: {transcript.title}")
    if number is None:
        latest_first = reversed(list(enumerate(transcript.iterations, 1)))
        decided = (n for n, it in latest_first if not Decision.made(transcript, it).is_empty)
        if (number := next(decided, None)) is None:
            raise BadInputError(f"{arguments.file}: no model decided anything in it.")
    model = Model(arguments.model or config.model_name())
    question = Question.about(
        transcript,
        number,
        model,
        phrase=arguments.phrase,
        cap=arguments.reply_tokens,
        run=opened.run,
    )
    if not (question.phrase or question.decision.calls):
        raise BadInputError(
            f"Iteration {number} is a reply in words: “{_brief(question.decision.words)}”. Give "
            "--phrase with the words to look for, or --iteration for another decision."
        )
    question.check()
    return number, question


def _announce(number: int, question: Question, limit: int) -> None:
    from course.agent.destination import destination_of
    from course.agent.embedded.host import why_missing
    from course.agent.prices import list_price
    from course.agent.resend import caveats
    from course.why.search.estimate import estimate

    model = question.model
    if model.weights:
        fetch(model.weights)
    elif not model.is_present:
        raise BadInputError(why_missing(model))
    print_stderr(
        f"Sending the wall of iteration {number} to {model.title}, at {destination_of(model)}."
    )
    notes = caveats(question.iteration, question.tokens_not_logged)
    for line in (*notes, estimate(question, limit, list_price(model))):
        print_stderr(line)


def _document(result: Report) -> Json:
    cause, *remedies = result.sections
    return {
        "decision": result.decision,
        "reproduced": _reproduced(cause),
        "causes": _causes(cause),
        "remedy": _causes(remedies[0]) if remedies else None,
        "calls": result.calls,
        "cost": result.cost,
        "seconds": round(result.seconds, 1),
        "sections": result.to_json()["sections"],
    }


def _reproduced(section: Section) -> bool:
    """A search that stopped during its repeats is judged by those that it made."""
    if section.reproduced is None:
        return section.baseline.recurred > section.baseline.differed
    return section.reproduced


def _causes(section: Section) -> list[dict[str, Any]]:
    return [
        asdict(quote) | {"finding": number, "narrowed": found.is_narrowed}
        for number, found in enumerate(section.found, 1)
        for quote in found.quotes
    ]


def _text(result: Report, model: str, resumed: int, stopped: str) -> Iterator[str]:
    yield f"Decision: {_brief(result.decision)}"
    for section in result.sections:
        yield from ("", section.heading)
        if section.baseline.asked:
            yield section.repeats
        if section.conclusion:
            yield section.conclusion
        if section.reproduced is False:
            yield f"Instead: {_brief(section.instead)}"
        for found in section.found:
            yield from _finding(section, found)
        if section.suspects:
            yield from ("Suspected, and not confirmed:", *map(_quoted, section.suspects))
        if not section.is_finished:
            yield "This part is unfinished."
    kept = f" ({resumed} from the journal)" if resumed else ""
    calls = counted(result.calls, "call")
    yield f"\n{calls} to {model}{kept}. Cost: {dollars(result.cost)}. {stopped}".rstrip()


def _finding(section: Section, found: Found) -> Iterator[str]:
    yield from map(_quoted, found.quotes)
    yield f"  {section.verdict_on(found)}{'' if found.is_narrowed else ' Not narrowed to lines.'}"
    yield f"  Instead: {_brief(found.instead)}"


def _quoted(quote: Quote) -> str:
    return f"  - {_brief(quote.title)} [{quote.block}]: “{_brief(quote.text)}”"


def _brief(text: str) -> str:
    """One short line. A log's control characters must not reach the terminal."""
    line = "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text[:2000].split()))
    return line if len(line) <= 300 else f"{line[:300]}…"
