"""Choosing a scenario by the name in a lab page's URL. A name is never read as a path."""

from collections.abc import Iterator

from django.conf import settings
from django.http import Http404, HttpRequest
from django.utils.module_loading import import_string

from course.agent.scenario import Scenario
from course.catalogue.access import open_lessons
from course.classroom.access import learner
from course.markup.lesson import Exercise, Lab, Poll
from course.scenarios import scenario_named, scenarios
from course.scenarios.tasks.examples import examples


def scenario_or_404(name: str, request: HttpRequest) -> Scenario:
    """A site's scenario, an example, the person's own task, or one in a lesson open to them."""
    if name in scenarios() or name in examples():
        return scenario_named(name)
    user = learner(request)
    own: Scenario | None = import_string(settings.OWN_SCENARIO)(user, name) if user else None
    if own:
        return own
    for scenario in _in_lessons(request):
        if scenario.name == name:
            return scenario
    raise Http404


def scenario_context(scenario: Scenario) -> dict[str, object]:
    """The template context for the links that switch between scenarios."""
    offered = scenarios() | {scenario.name: scenario}
    return {"scenario": scenario, "scenarios": offered.values()}


def _in_lessons(request: HttpRequest) -> Iterator[Scenario]:
    for lesson in open_lessons(request).values():
        yield from (lab.scenario for lab in lesson.all(Lab))
        worlds = [each.world for each in lesson.all(Exercise)]
        worlds += [poll.world for poll in lesson.all(Poll)]
        yield from (world.scenario for world in worlds if world)
