"""Work that was stored before it belonged to one class. No score changes."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from django.db import migrations
from django.db.models.functions import Length

LAST_DEADLINE = datetime(2999, 12, 31, tzinfo=UTC)


def place_earlier_work(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model(name).objects.using(schema_editor.connection.alias)

    places = defaultdict(list)
    for place in rows("classroom.Member").filter(role="student").exclude(user=None).order_by("id"):
        places[place.user_id].append(place)

    def class_at(user: int, moment: datetime) -> int | None:
        """The class last chosen before then. Earlier work went into the first that was joined."""
        chosen = [place for place in places[user] if place.chosen_at <= moment]
        found = max(chosen, key=lambda place: place.chosen_at) if chosen else None
        found = found or next(iter(places[user]), None)
        return found and found.cohort_id

    submissions, assignments = rows("exercises.Submission"), rows("exercises.Assignment")

    def begun(cohort: int | None, exercise_id: str, answers: dict[str, Any]) -> None:
        if cohort:
            ids = {"cohort_id": cohort, "exercise_id": exercise_id}
            assignments.update_or_create(**ids, defaults={"keeps_first_world": "marks" in answers})

    for id in list(submissions.values_list("id", flat=True)):
        work = submissions.get(id=id)
        written = (value for name, value in work.answers.items() if name != "evidence")
        submissions.filter(id=id).update(
            kind=work.prompt["kind"],
            is_blank=not any("".join(value).strip() for value in written),
            size=len(json.dumps([work.prompt, work.answers])),
        )
        begun(work.cohort_id, work.exercise_id, work.answers)

    drafts = rows("exercises.Draft")
    for id in list(drafts.values_list("id", flat=True)):
        draft = drafts.get(id=id)
        own = submissions.filter(owner=draft.owner_id, exercise_id=draft.exercise_id)
        handed_in = own.filter(submitted_at__gte=draft.saved_at).order_by("-version").first()
        cohort = (handed_in and handed_in.cohort_id) or class_at(draft.owner_id, draft.saved_at)
        drafts.filter(id=id).update(cohort=cohort)
        if "marks" in draft.answers:
            begun(cohort, draft.exercise_id, draft.answers)

    trials, stored = rows("lab.Trial"), rows("cockpit.StoredTranscript")
    for trial in list(trials.all()):
        cited = submissions.filter(trial=trial.id).exclude(cohort=None).order_by("submitted_at")
        cohort = cited.values_list("cohort", flat=True).first()
        cohort = cohort or class_at(trial.owner_id, trial.created_at)
        trials.filter(id=trial.id).update(cohort=cohort)
        stored.filter(run__trial=trial.id).update(cohort=cohort)
    stored.update(size=Length("data"))

    # A time in the year 9999 cannot be shown in every zone.
    for name, column in (
        ("exercises.Assignment", "due_at"),
        ("exercises.Extension", "due_at"),
        ("catalogue.Release", "opens_at"),
    ):
        rows(name).filter(**{f"{column}__gt": LAST_DEADLINE}).update(**{column: LAST_DEADLINE})


class Migration(migrations.Migration):
    dependencies = [
        ("catalogue", "0001_initial"),
        ("cockpit", "0002_classes_and_limits"),
        ("exercises", "0002_classes_and_limits"),
        ("lab", "0004_classes_and_limits"),
    ]
    operations = [migrations.RunPython(place_earlier_work, migrations.RunPython.noop)]
