"""What a lesson's lab shows one person: the model's state, the controls, their latest runs."""

from dataclasses import dataclass
from functools import cached_property

from course.classroom.models import User
from course.lab.bench import Bench
from course.lab.forms import SideBySideForm
from course.lab.models import Trial
from course.lab.pulling import Absent, absent_model
from course.markup.lesson import Lab


@dataclass
class Panel:
    lab: Lab
    user: User | None
    rejected: SideBySideForm | None = None

    @cached_property
    def absent(self) -> Absent | None:
        return absent_model(self.user)

    @cached_property
    def bench(self) -> Bench | None:
        own = Trial.objects.filter(owner=self.user, lab_id=self.lab.id)
        trial = own.order_by("created_at").last()
        return Bench(trial) if trial else None

    @cached_property
    def form(self) -> SideBySideForm:
        last = [run.setup for run in self.bench.runs] if self.bench else []
        return self.rejected or SideBySideForm(self.user, self.lab, last=last)
