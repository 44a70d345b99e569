import pytest

from course.classroom.models import Cohort
from course.cognition.models import Note, Objective

PAGE = "/classes/a/knowledge/"


@pytest.mark.parametrize(("name", "model"), [("note", Note), ("objective", Objective)])
def test_an_instructor_adds_and_removes_only_in_their_own_class(room, name, model):
    other = model.objects.create(cohort=Cohort.objects.get(slug="b"), text="Theirs")
    assert "is required" in room.instructor.post(PAGE, {f"add-{name}": ""}).text
    room.instructor.post(PAGE, {f"add-{name}": "", f"{name}-text": "Ours"})
    own = model.objects.get(cohort=room.cohort, text="Ours")
    for removed in (own, other):
        room.instructor.post(PAGE, {f"remove-{name}": removed.id})
    assert list(model.objects.all()) == [other]
