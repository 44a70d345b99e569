import django.db.models.deletion
from django.db import migrations, models

import course.site.json_field


def prediction() -> "models.Field[object, object]":
    return models.ForeignKey(
        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="talk.round"
    )


class Migration(migrations.Migration):
    dependencies = [("talk", "0002_classes_and_limits")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("talk", "iteration", "page"),
                migrations.AlterField(
                    "talk",
                    "page",
                    models.PositiveIntegerField(
                        db_column="iteration", default=1, help_text="Overlay page."
                    ),
                ),
            ]
        ),
        migrations.AddField(
            "question", "is_chosen", models.BooleanField(default=False, help_text="For the screen.")
        ),
        migrations.AddField("demonstration", "title", models.CharField(blank=True, max_length=300)),
        migrations.AddField("demonstration", "prediction", prediction()),
        migrations.CreateModel(
            name="ExperimentResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=300)),
                ("pool", course.site.json_field.ExactJSONField()),
                ("prediction", prediction()),
                (
                    "talk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="talk.talk",
                    ),
                ),
            ],
            options={"ordering": ("id",)},
        ),
    ]
