"""Run several arms on the same seeds, and say what the results support."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from course.cli.output import add_format, report, tell
from course.cli.setups import add_setup_options, arm_of, drive, setup_of
from course.errors import BadInputError
from course.wording import counted

if TYPE_CHECKING:
    from course.agent.state import Setup
    from course.agent.tally import ArmTally, Row


def configure(parser: ArgumentParser) -> None:
    add_setup_options(parser)
    parser.add_argument("--arms", default="crowded,lean", help="like crowded,lean,lean+filter")
    parser.add_argument("-n", type=int, default=10, metavar="N", help="how many seeds")
    parser.add_argument("--seed", type=int, default=1, metavar="FIRST", help="the first seed")
    parser.add_argument(
        "--journal",
        type=Path,
        metavar="FILE",
        help="keep each finished run here, so that the same command resumes after Ctrl-C",
    )
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.agent.estimate import estimate
    from course.agent.tally import tally
    from course.scenarios import scenario_named

    scenario = scenario_named(arguments.scenario)
    names = filter(None, (name.strip() for name in arguments.arms.split(",")))
    arms = [arm_of(scenario, name) for name in names]
    formulations = {arm.name: arm.formulation for arm in arms}
    if not arms or len(formulations) < len(arms):
        raise BadInputError("--arms needs one or more arms, each with a different name.")
    if arguments.n < 1:
        raise BadInputError("-n must be at least 1.")
    seeds = range(arguments.seed, arguments.seed + arguments.n)
    setups = [setup_of(arguments, scenario, arm, seed) for seed in seeds for arm in arms]

    tell(f"{estimate(setups)} Ctrl-C stops, and reports what has finished.")
    rows = _run_all(setups, arguments.journal)
    result = tally(rows, lambda name: scenario.chance(formulations[name]))
    document = {
        "scenario": scenario.name,
        "model": setups[0].model.title,
        "dials": setups[0].dials,
        **result.to_json(),
        "runs": [asdict(row) for row in rows],
    }
    sentences = [comparison.sentence for comparison in result.comparisons] or [result.sentence]
    report(arguments, document, "\n".join([*map(_line, result.arms), "", *sentences]))
    return int(any(row.outcome == "error" for row in rows))


def _run_all(setups: list[Setup], journal: Path | None) -> list[Row]:
    from course.agent.loop import start
    from course.agent.tally import Row

    finished = _read_journal(journal)
    rows: list[Row] = []
    try:
        for setup in setups:
            key = json.dumps(setup.to_json(), sort_keys=True)
            rows.append(
                finished.get(key) or _run_one(setup, journal, f"{len(rows) + 1}/{len(setups)}")
            )
    except KeyboardInterrupt:
        rows += (
            replace(Row.of(start(setup)), outcome="cancelled") for setup in setups[len(rows) :]
        )
    return rows


def _run_one(setup: Setup, journal: Path | None, place: str) -> Row:
    from course.agent.tally import Row

    *_, state = drive(setup)
    row = Row.of(state)
    reason = state.verdict.reason if state.verdict else ""
    tell(f"[{place}] {row.arm}, seed {row.seed}: {row.outcome}. {reason}")
    if journal and row.is_judged:
        with journal.open("a", encoding="utf-8") as file:
            print(
                json.dumps({"format": 1, "setup": setup.to_json(), "run": asdict(row)}), file=file
            )
    return row


def _read_journal(journal: Path | None) -> dict[str, Row]:
    from course.agent.tally import Row

    if journal is None:
        return {}
    try:
        journal.touch()
        entries = map(json.loads, journal.read_text(encoding="utf-8").splitlines())
        return {json.dumps(e["setup"], sort_keys=True): Row(**e["run"]) for e in entries}
    except OSError as error:
        raise BadInputError(f"Cannot use {journal}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BadInputError(f"{journal} is not a trial's journal. Name another file.") from error


def _line(arm: ArmTally) -> str:
    parts = [f"{arm.name}: {arm.passed} of {arm.judged} passed"]
    if arm.interval:
        parts.append(f"95% interval {arm.interval[0]:.0%} to {arm.interval[1]:.0%}")
    if arm.chance is not None:
        parts.append(f"chance {arm.chance:.0%}")
    parts += (f"{count} {kind}" for kind, count in arm.failures.items())
    if arm.errors or arm.cancelled:
        parts.append(f"{counted(arm.errors, 'error')} and {arm.cancelled} cancelled, not counted")
    if arm.mean_tokens_read:
        parts.append(f"{arm.mean_tokens_read:,} tokens read a run")
    parts.append("cost unknown" if arm.cost is None else f"cost ${arm.cost:.4f}")
    return "; ".join(parts)
