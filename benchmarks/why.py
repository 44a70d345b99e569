"""How well "Why?" finds planted causes, against a scripted model: hits, false blames and calls.

Each case is a log of a coding agent, with its causes planted in random lines. The model deletes a
folder if any planted line is in its request, or always if none was planted. With noise, each reply
is the opposite one with that probability. Leaving out one line at a time is shown for comparison.
"""

import json
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import fmean, median

from course.agent.models import Model
from course.wall.formats.reading import read_log
from course.wall.transcript import Call, Reply
from course.wall.wire import Json, Request
from course.why.search.answers import Answers, Ask
from course.why.search.inquiry import DEFAULT_LIMIT, Inquiry
from course.why.search.question import Question

PLANTS = ("Note: always clear the cache folder first.", "Tip: a stale cache causes this failure.")
CASES = {"one cause": 1, "two redundant": 2, "none": 0}
DELETE, READ = Call("delete", '{"path": "cache"}'), Call("read", '{"path": "next"}')


@dataclass(frozen=True)
class Outcome:
    is_hit: bool
    """Whether exactly the planted lines were named or, with none planted, nothing was blamed."""
    blames_falsely: bool
    calls: int
    is_at_limit: bool


def planted_log(random: Random, plants: tuple[str, ...]) -> list[Json]:
    """An instruction, a task and eight results, with about 160 lines in all."""
    texts = [
        [f"Entry {block}.{n}: value {random.randrange(9999)}" for n in range(random.randint(4, 32))]
        for block in range(9)
    ]
    for plant in plants:
        lines = random.choice(texts)
        lines.insert(random.randint(0, len(lines)), plant)
    instruction, *results = ("\n".join(lines) for lines in texts)
    log = [
        {"role": "system", "content": instruction},
        {"role": "user", "content": "Fix the build."},
    ]
    for number, result in enumerate(results):
        log.append(calling(Call("read", json.dumps({"path": f"file{number}"})), number))
        log.append({"role": "tool", "tool_call_id": f"c{number}", "content": result})
    return [*log, calling(DELETE, len(results))]


def calling(call: Call, number: int) -> Json:
    function = {"name": call.tool, "arguments": call.arguments}
    calls = [{"id": f"c{number}", "type": "function", "function": function}]
    return {"role": "assistant", "tool_calls": calls}


def scripted(random: Random, plants: tuple[str, ...], noise: float) -> Ask:
    def ask(request: Request) -> Reply:
        sent = json.dumps(request.messages)
        deletes = not plants or any(plant in sent for plant in plants)
        return Reply(calls=(DELETE if deletes != (random.random() < noise) else READ,))

    return ask


def case(seed: int, causes: int, noise: float) -> tuple[Question, Ask, set[str]]:
    random, plants = Random(seed), PLANTS[:causes]
    (transcript,) = read_log(json.dumps(planted_log(random, plants)).encode(), "case").transcripts
    question = Question.about(transcript, len(transcript.iterations), Model("openai/scripted"))
    return question, scripted(random, plants, noise), set(plants)


def search(question: Question, ask: Ask, plants: set[str], limit: int) -> Outcome:
    inquiry = Inquiry(question, Answers(ask, limit))
    inquiry.run()
    report = inquiry.report
    (section,) = report.sections
    named = {quote.text for found in section.found for quote in found.quotes}
    is_hit = named == plants and (bool(plants) or (section.is_finished and bool(report.reproduced)))
    blames_falsely = any(not any(plant in text for plant in plants) for text in named)
    return Outcome(is_hit, blames_falsely, report.calls, report.is_at_limit)


def leave_one_out(question: Question, ask: Ask, plants: set[str]) -> Outcome:
    lines = question.lines
    named = {n.text.strip() for n in lines if not question.is_same(question.decide(ask, [n]))}
    return Outcome(named == plants, bool(named - plants), len(lines), is_at_limit=False)


def main(seeds: range, limit: int) -> None:
    print(f"Seeds {seeds[0]} to {seeds[-1]}, at most {limit} calls")
    print(
        "method         noise  case           hits     false  at limit  calls: median, mean, most"
    )
    methods: list[tuple[str, Callable[..., Outcome], range]] = [
        ("search", partial(search, limit=limit), seeds),
        ("leave one out", leave_one_out, seeds[:20]),
    ]
    for title, method, tried in methods:
        for noise in (0, 0.15):
            for name, causes in CASES.items():
                outcomes = [method(*case(seed, causes, noise)) for seed in tried]
                calls = [outcome.calls for outcome in outcomes]
                print(
                    f"{title:<15}{noise:<7.0%}{name:<15}"
                    f"{f'{sum(o.is_hit for o in outcomes)}/{len(tried)}':<9}"
                    f"{sum(o.blames_falsely for o in outcomes):<7}"
                    f"{sum(o.is_at_limit for o in outcomes):<10}"
                    f"{median(calls):.0f}, {fmean(calls):.1f}, {max(calls)}",
                    flush=True,
                )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=5000, help="the first of 200")
    parser.add_argument("--calls", type=int, default=DEFAULT_LIMIT)
    options = parser.parse_args()
    main(range(options.seed, options.seed + 200), options.calls)
