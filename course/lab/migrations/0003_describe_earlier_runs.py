import re
from typing import Any

from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Concat

PLAIN = re.compile(r"Next step: call [\w.-]+( or call [\w.-]+)*\.")


def describe_earlier_runs(apps: Any, schema_editor: Any) -> None:
    """Copy each run's model and reason out of its transcript, and note whether it was advised."""
    runs = apps.get_model("lab", "Run").objects.using(schema_editor.connection.alias)
    for id in list(runs.values_list("id", flat=True)):
        data = runs.select_related("stored").get(id=id).stored.data
        cues = (b["text"] for b in data["blocks"] if b["kind"] == "cue" and not b.get("agent"))
        runs.filter(id=id).update(
            model=data["origin"].get("model", ""),
            reason=data.get("verdict", {}).get("reason", "").replace("\0", "\ufffd"),
            advised=not all(map(PLAIN.fullmatch, cues)),
        )


def follow_the_retired_recordings(apps: Any, schema_editor: Any) -> None:
    """The recordings were made again on another model, and a fork keeps its true original."""
    trials = apps.get_model("lab", "Trial").objects.using(schema_editor.connection.alias)
    of_recordings = trials.filter(forked_from__regex=r"^(venue|exams|editor)-")
    of_recordings.update(forked_from=Concat("forked_from", Value("-smollm2")))


class Migration(migrations.Migration):
    dependencies = [("lab", "0002_replay")]
    operations = [
        migrations.RunPython(describe_earlier_runs, migrations.RunPython.noop),
        migrations.RunPython(follow_the_retired_recordings, migrations.RunPython.noop),
    ]
