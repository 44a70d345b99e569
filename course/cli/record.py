"""Make the recorded runs that ship with the course again."""

from argparse import ArgumentParser, Namespace
from itertools import product
from pathlib import Path

from course import config
from course.cli.setups import drive
from course.errors import BadInputError, LeanwallError, unknown

# Scenario, arms, seeds, dials.
PLAN: list[tuple[str, list[str], list[int], dict[str, int]]] = [
    ("venue", ["crowded", "lean", "lean+filter"], [1000, 1002], {}),
    ("exams", ["crowded", "lean+formulator"], [1000], {"exams": 4}),
    ("editor", ["frozen-plain", "frozen-enhanced", "lean"], [1000], {}),
]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scenario", nargs="?", metavar="SCENARIO", help="by default, all")
    parser.add_argument("--model", metavar="M", help="by default, LEANWALL_MODEL")
    parser.add_argument(
        "--into", type=Path, metavar="DIR", help="by default, over the shipped ones"
    )


def run(arguments: Namespace) -> int:
    from course.agent.models import Model
    from course.agent.state import Arm, Setup
    from course.scenarios import recordings, scenario_named

    plan = [entry for entry in PLAN if arguments.scenario in (None, entry[0])]
    if not plan:
        raise BadInputError(unknown("scenario", arguments.scenario, (entry[0] for entry in PLAN)))
    model = Model(arguments.model or config.model_name())
    for name, arms, seeds, dials in plan:
        scenario = scenario_named(name)
        for seed, arm in product(seeds, arms):
            setup = Setup(
                scenario, Arm.parse(scenario, arm), seed, scenario.settle_dials(dials), model
            )
            *_, state = drive(setup)
            assert state.verdict is not None
            if state.verdict.outcome == "error":
                raise LeanwallError(state.verdict.reason)
            file = recordings.save(state, arguments.into or recordings.folder())
            print(f"{file.name}: {state.verdict.outcome}. {state.verdict.reason}", flush=True)
    return 0
