"""What a lesson's lab shows one person: the model's state, the controls, their latest runs."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.db.models import QuerySet
from django.template.loader import render_to_string

from course.agent.models import Model
from course.classroom.models import User
from course.lab.forms import SideBySideForm
from course.lab.model_download import MissingModel, first_missing
from course.lab.models import SavedPolicy, Trial
from course.lab.trial_status import TrialStatus
from course.markup.lesson import Lab
from course.metering.allowed import CLASSES_ONLY, AllowedModels


@dataclass
class Visitor:
    """What all the labs on one page share, so that each thing is looked up once."""

    user: User | None

    @cached_property
    def offer(self) -> AllowedModels:
        return AllowedModels()

    @cached_property
    def allowed(self) -> list[Model]:
        return self.offer.models_for(self.user)

    @property
    def refusal(self) -> str:
        return "" if self.allowed else CLASSES_ONLY

    @cached_property
    def models(self) -> tuple[Model, ...]:
        return tuple(model for model in self.allowed if model.is_present)

    @cached_property
    def absent(self) -> MissingModel | None:
        return first_missing(self.allowed)

    @cached_property
    def has_own_choices(self) -> bool:
        """Staff may have more models than students, outsiders fewer, and anyone a policy."""
        if (self.user and self.user.teaches) or self.offer.withholds_from(self.user):
            return True
        return SavedPolicy.objects.filter(owner=self.user).exists()

    @property
    def trials(self) -> QuerySet[Trial]:
        return Trial.objects.filter(owner=self.user, cohort=self.user.cohort if self.user else None)

    @cached_property
    def labs_run(self) -> set[str]:
        own = self.trials.values_list("lab_id", flat=True)
        return set(own.distinct()) if self.user else set()


@dataclass
class Panel:
    lab: Lab
    visitor: Visitor
    rejected: SideBySideForm | None = None

    @cached_property
    def status(self) -> TrialStatus | None:
        if self.lab.id not in self.visitor.labs_run:
            return None
        own = self.visitor.trials.filter(lab_id=self.lab.id)
        return TrialStatus(own.latest("created_at"))

    @property
    def fields(self) -> str:
        if not (self.rejected or self.status or self.visitor.has_own_choices):
            return _as_the_lesson_has_them(self.lab, self.visitor.models)
        last = [run.setup for run in self.status.runs] if self.status else []
        return _drawn(self.rejected or SideBySideForm(self.visitor.user, self.lab, last=last))


@lru_cache(maxsize=64)
def _as_the_lesson_has_them(lab: Lab, models: tuple[Model, ...]) -> str:
    """Most people are shown this one. It is drawn again when the models on offer change."""
    return _drawn(SideBySideForm(None, lab))


def _drawn(form: SideBySideForm) -> str:
    return render_to_string("_fields.html", {"form": form, "quiet": True})
