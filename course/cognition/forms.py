from course.cognition.models import Note, Objective
from course.site.model_form import ModelForm


class NoteForm(ModelForm):
    class Meta:
        model = Note
        fields = ("text",)


class ObjectiveForm(ModelForm):
    class Meta:
        model = Objective
        fields = ("text",)
