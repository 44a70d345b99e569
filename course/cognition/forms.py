from django import forms
from django.http import QueryDict
from django.utils.http import url_has_allowed_host_and_scheme

from course.classroom.models import Cohort
from course.cognition.models import Mark, Note, Notebook, Objective, Task, Thought
from course.lib.fields import parse_int
from course.site.form_fields import TextField, cleaned
from course.site.model_form import ModelForm


class NoteForm(ModelForm):
    class Meta:
        model = Note
        fields = ("text",)


class ObjectiveForm(ModelForm):
    class Meta:
        model = Objective
        fields = ("text",)


class KnowledgeForm(forms.Form):
    """One change on the knowledge page. The button that was pressed says which."""

    hosted = TextField()

    def __init__(self, cohort: Cohort, data: QueryDict | None) -> None:
        super().__init__(data)
        self._cohort = cohort
        self.fields |= {"remove-note": TextField(), "remove-objective": TextField()}
        self.note = NoteForm(
            data if "add-note" in self.data else None, prefix="note", instance=Note(cohort=cohort)
        )
        self.objective = ObjectiveForm(
            data if "add-objective" in self.data else None,
            prefix="objective",
            instance=Objective(cohort=cohort),
        )

    def is_valid(self) -> bool:
        return super().is_valid() and not (self.note.errors or self.objective.errors)

    def save(self) -> None:
        cohort, given = self._cohort, self.cleaned_data
        for added in (self.note, self.objective):
            if added.is_bound:
                added.save()
        for name, rows in (("note", cohort.notes), ("objective", cohort.objectives)):
            if id := parse_int(given[f"remove-{name}"]):
                rows.filter(id=id).delete()
        if given["hosted"]:
            allowed = {"allows_hosted": given["hosted"] == "yes"}
            Notebook.objects.update_or_create(cohort=cohort, defaults=allowed)


class ThinkNowForm(forms.Form):
    task = TextField()

    def clean_task(self) -> str:
        task: str = self.cleaned_data["task"]
        return task if task in Task.values else Task.CYCLE


class MarkForm(forms.Form):
    """A mark for a thought, and the page to go back to."""

    mark = TextField()
    next = TextField()

    def clean_next(self) -> str:
        back: str = self.cleaned_data["next"]
        return back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else ""

    def save(self, thought: Thought) -> None:
        """Choosing the current mark again clears it."""
        mark = cleaned(self)["mark"]
        thought.mark = mark if mark in Mark.values and mark != thought.mark else ""
        thought.save(update_fields=["mark"])
