"""The scenarios, by name."""

from course.agent.scenario import Scenario
from course.errors import BadInputError, unknown
from course.scenarios.editor.scenario import SCENARIO as EDITOR
from course.scenarios.exams.scenario import SCENARIO as EXAMS
from course.scenarios.venue.scenario import SCENARIO as VENUE

SCENARIOS = {scenario.name: scenario for scenario in (VENUE, EXAMS, EDITOR)}


def scenario_named(name: str) -> Scenario:
    if name not in SCENARIOS:
        raise BadInputError(unknown("scenario", name, SCENARIOS))
    return SCENARIOS[name]
