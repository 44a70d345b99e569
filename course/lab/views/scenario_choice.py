"""The scenario that a lab page's address names."""

from django.http import Http404

from course.agent.scenario import Scenario
from course.scenarios import scenarios


def scenario_or_404(name: str) -> Scenario:
    if name not in scenarios():
        raise Http404
    return scenarios()[name]


def choosing(scenario: Scenario) -> dict[str, object]:
    """What a page needs to offer the other scenarios."""
    return {"scenario": scenario, "scenarios": scenarios().values()}
