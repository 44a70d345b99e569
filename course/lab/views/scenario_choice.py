"""Choosing a scenario by the name in a lab page's URL."""

from django.http import Http404

from course.agent.scenario import Scenario
from course.scenarios import scenarios


def scenario_or_404(name: str) -> Scenario:
    if name not in scenarios():
        raise Http404
    return scenarios()[name]


def scenario_context(scenario: Scenario) -> dict[str, object]:
    """The template context for the links that switch between scenarios."""
    return {"scenario": scenario, "scenarios": scenarios().values()}
