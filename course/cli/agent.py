"""Run one agent on one world, and show each wall it read."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from course.cli.output import add_format, print_stderr, report
from course.cli.setups import add_setup_options, arm_of, drive, setup_of, warn_of_policy
from course.lib.wording import counted

if TYPE_CHECKING:
    from course.agent.state import State
    from course.wall.transcript import Iteration, Transcript


def configure(parser: ArgumentParser) -> None:
    add_setup_options(parser)
    parser.add_argument(
        "--wall", required=True, metavar="NAME_OR_FILE", help="crowded, lean, or a policy file"
    )
    parser.add_argument("--formulation", metavar="NAME", help="by default, the scenario's first")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="which world")
    parser.add_argument("--budget", type=int, metavar="TOKENS", help="the most a wall may hold")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.agent.state import Arm
    from course.scenarios import scenario_or_file

    scenario = scenario_or_file(arguments.scenario)
    arm = arm_of(scenario, arguments.wall)
    policy = arm.policy
    if arguments.budget is not None:
        policy = policy.changed(budget=arguments.budget, reserve=0)
    arm = Arm.of(scenario, policy, arguments.formulation or arm.formulation)

    setup, shown = setup_of(arguments, scenario, arm, arguments.seed), 0
    warn_of_policy(setup)
    for state in drive(setup):
        transcript = state.transcript
        if arguments.format == "text":
            for number, iteration in enumerate(transcript.iterations[shown:], shown + 1):
                print(_iteration_line(number, transcript, iteration), flush=True)
        shown = len(transcript.iterations)

    document = _run_json(state)
    is_error = document["outcome"] == "error"
    if is_error:
        print_stderr(f"leanwall: {document['reason']}")
    if arguments.format == "json" or not is_error:
        report(arguments, document, _summary(transcript, document))
    return int(is_error)


def _iteration_line(number: int, transcript: Transcript, iteration: Iteration) -> str:
    from course.wall.meter import measure
    from course.wall.turns import turn_of

    metered = measure(transcript, iteration)
    made = (turn_of(block).text for block in transcript.blocks if block.id in iteration.decision)
    decision = " ".join("; ".join(made).split()) or _no_decision(iteration)
    return (
        f"{number:>2}. {iteration.agent}: {metered.tokens:,} tokens ({metered.needed:,} needed, "
        f"{metered.extraneous:,} extraneous, {len(metered.missing)} missing) -> {decision[:200]}"
    )


def _no_decision(iteration: Iteration) -> str:
    return "no decision" if iteration.purpose == "step" else f"a {iteration.purpose}"


def _summary(transcript: Transcript, document: dict[str, Any]) -> str:
    kind = f" ({document['kind']})" if document["kind"] else ""
    return (
        f"{document['outcome']}{kind}: {document['reason']}\n"
        f"{transcript.tokens_read:,} tokens read (counted) in "
        f"{counted(len(transcript.iterations), 'iteration')}, on {transcript.origin.model}."
        f"{' The run was advised.' * transcript.is_advised}"
    )


def _run_json(state: State) -> dict[str, Any]:
    transcript, verdict = state.transcript, state.verdict
    assert verdict is not None
    return {
        **state.setup.to_json(),
        "answered_by": transcript.origin.model,
        "advised": transcript.is_advised,
        "outcome": verdict.outcome,
        "kind": verdict.kind,
        "reason": verdict.reason,
        "tokens_read": transcript.tokens_read,
        "cost": transcript.cost,
        "iterations": [
            _iteration_json(transcript, iteration) for iteration in transcript.iterations
        ],
    }


def _iteration_json(transcript: Transcript, iteration: Iteration) -> dict[str, Any]:
    from course.wall.meter import measure

    metered = measure(transcript, iteration)
    return {
        "agent": iteration.agent,
        "wall_tokens": metered.tokens,
        "needed_tokens": metered.needed,
        "extraneous_tokens": metered.extraneous,
        "missing": [missing.label for missing in metered.missing],
        "sections": iteration.wall.tokens_by_section,
        "request": iteration.request.to_json(),
        "reply": asdict(iteration.reply) if iteration.reply else None,
    }
