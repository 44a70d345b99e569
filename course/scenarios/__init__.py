"""The scenarios by name: the built-in ones, and those in the files of LEANWALL_SCENARIOS."""

import os
from functools import cache
from pathlib import Path

from course import config
from course.agent.scenario import Scenario
from course.lib.errors import BadInputError, unknown
from course.scenarios.custom import load
from course.scenarios.editor.scenario import SCENARIO as EDITOR
from course.scenarios.exams.scenario import SCENARIO as EXAMS
from course.scenarios.venue.scenario import SCENARIO as VENUE


def scenarios() -> dict[str, Scenario]:
    return _load_scenarios(config.setting("SCENARIOS"))


def scenario_named(name: str) -> Scenario:
    if name not in scenarios():
        raise BadInputError(unknown("scenario", name, scenarios()))
    return scenarios()[name]


@cache
def _load_scenarios(files: str) -> dict[str, Scenario]:
    known = {scenario.name: scenario for scenario in (VENUE, EXAMS, EDITOR)}
    for file in filter(None, files.split(os.pathsep)):
        custom_scenario = load(Path(file).expanduser())
        if known.setdefault(custom_scenario.name, custom_scenario) is not custom_scenario:
            raise BadInputError(
                f'{file}: there is a scenario called "{custom_scenario.name}" already.'
            )
    return known
