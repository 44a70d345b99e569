"""Run several arms on the same seeds, and say what the results support."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from course import config
from course.agent.embedded.weights import EMBEDDED
from course.cli.output import add_format, print_stderr, report
from course.cli.setups import add_setup_options, arm_of, drive, setup_of, warn_of_policy
from course.lib.errors import BadInputError
from course.lib.sandbox import CodeError
from course.lib.wording import counted

if TYPE_CHECKING:
    from course.agent.state import Setup
    from course.agent.tally import ArmTally, Row
    from course.cli.journal import Journal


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
    from course.agent.tally import models_of, tally
    from course.cli.journal import Journal
    from course.scenarios import scenario_or_file

    scenario = scenario_or_file(arguments.scenario)
    names = filter(None, (name.strip() for name in arguments.arms.split(",")))
    arms = [arm_of(scenario, name) for name in names]
    formulations = {arm.name: arm.formulation for arm in arms}
    if not arms or len(formulations) < len(arms):
        raise BadInputError("--arms needs one or more arms, each with a different name.")
    if arguments.n < 1:
        raise BadInputError("-n must be at least 1.")
    seeds = range(arguments.seed, arguments.seed + arguments.n)
    setups = [setup_of(arguments, scenario, arm, seed) for seed in seeds for arm in arms]
    journal = Journal(arguments.journal)
    if (arguments.model or config.model_name()) == EMBEDDED and journal.embedded_model:
        setups = [replace(setup, model=journal.embedded_model) for setup in setups]
    for setup in setups[: len(arms)]:
        warn_of_policy(setup)

    to_do = [setup for setup in setups if journal.find(setup) is None]
    with suppress(CodeError):  # Each run that it breaks will say so.
        if to_do:
            print_stderr(f"{estimate(to_do)} Ctrl-C stops, and reports what has finished.")
    rows = _run_all(setups, journal)
    result = tally(rows, lambda name: scenario.chance(formulations[name]))
    document = {
        "scenario": scenario.name,
        "model": models_of(rows),
        "dials": setups[0].dials,
        **result.to_json(),
        "runs": [asdict(row) for row in rows],
    }
    sentences = [comparison.sentence for comparison in result.comparisons] or [result.sentence]
    lines = [f"Model: {document['model']}", *map(_arm_line, result.arms)]
    report(arguments, document, "\n".join([*lines, "", *sentences]))
    return int(any(row.outcome == "error" for row in rows))


def _run_all(setups: list[Setup], journal: Journal) -> list[Row]:
    """Run each setup that the journal lacks. After Ctrl-C, the rest count as cancelled."""
    from course.agent.loop import start
    from course.agent.tally import Row

    rows: list[Row] = []
    try:
        for setup in setups:
            if (row := journal.find(setup)) is None:
                *_, state = drive(setup)
                journal.add(setup, row := Row.of(state))
                progress = f"{len(rows) + 1}/{len(setups)}"
                print_stderr(
                    f"[{progress}] {row.arm}, seed {row.seed}: {row.outcome}. {row.reason}"
                )
            rows.append(row)
    except KeyboardInterrupt:
        rows += (
            replace(Row.of(start(setup)), outcome="cancelled") for setup in setups[len(rows) :]
        )
    return rows


def _arm_line(arm: ArmTally) -> str:
    parts = [f"{arm.name}: {arm.passed} of {arm.judged} passed"]
    if arm.interval:
        parts.append(f"95% interval {arm.interval[0]:.0%} to {arm.interval[1]:.0%}")
    if arm.chance is not None:
        parts.append(f"chance {arm.chance:.0%}")
    parts += (f"{count} {kind}" for kind, count in arm.failures.items())
    if arm.advised:
        parts.append(f"{counted(arm.advised, 'run')} advised")
    if arm.errors or arm.cancelled:
        parts.append(f"{counted(arm.errors, 'error')} and {arm.cancelled} cancelled, not counted")
    if arm.mean_tokens_read:
        parts.append(f"{arm.mean_tokens_read:,} tokens read a run")
    parts.append("cost unknown" if arm.cost is None else f"cost ${arm.cost:.4f}")
    return "; ".join(parts)
