import django.db.models.deletion
import django.db.models.functions.comparison
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("classroom", "0002_shared_cache"),
        ("cockpit", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Sample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True)),
                ("machine", models.CharField(max_length=255)),
                (
                    "queue_wait",
                    models.FloatField(help_text="Of the job that has waited longest, in seconds."),
                ),
                ("runs", models.PositiveIntegerField()),
                ("errors", models.PositiveIntegerField()),
                ("seconds", models.FloatField()),
                ("tokens", models.PositiveBigIntegerField()),
                ("dollars", models.FloatField()),
                (
                    "memory",
                    models.FloatField(help_text="The share of this machine's that is in use."),
                ),
                ("free_disk", models.FloatField(help_text="In gigabytes.")),
            ],
            options={
                "ordering": ("at",),
            },
        ),
        migrations.CreateModel(
            name="Cycle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("cognition_cycle", "Cognition cycle"),
                            ("self_observation", "Self-observation"),
                            ("engine_audit", "Engine audit"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("manual", "Manual"),
                            ("reactive", "Reactive"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True, help_text="What a reactive one answers.", max_length=100
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("under_way", "Under Way"),
                            ("done", "Done"),
                            ("nothing_new", "Nothing New"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=12,
                    ),
                ),
                (
                    "report",
                    models.TextField(
                        blank=True, help_text="What it read and left out, or why it did not."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "cohort",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="classroom.cohort",
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(max_length=20000, verbose_name="Note, in Markdown")),
                (
                    "cohort",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notes",
                        to="classroom.cohort",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Notebook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("allows_hosted", models.BooleanField(default=False)),
                (
                    "read",
                    course.site.json_field.ExactJSONField(
                        default=list, help_text="The keys of the entries that are dealt with."
                    ),
                ),
                (
                    "cohort",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="classroom.cohort"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Objective",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=200, verbose_name="Objective")),
                (
                    "cohort",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="objectives",
                        to="classroom.cohort",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Thought",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("cognition_cycle", "Cognition cycle"),
                            ("self_observation", "Self-observation"),
                            ("engine_audit", "Engine audit"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("PATTERN", "Pattern"),
                            ("CONNECTION", "Connection"),
                            ("CURIOSITY", "Curiosity"),
                            ("SELF_OBSERVATION", "Self-observation"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "trigger",
                    models.CharField(
                        choices=[
                            ("scheduled", "Scheduled"),
                            ("manual", "Manual"),
                            ("reactive", "Reactive"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "signature",
                    models.CharField(help_text="The same when the finding recurs.", max_length=200),
                ),
                (
                    "topic",
                    models.CharField(blank=True, help_text="A lesson's slug.", max_length=255),
                ),
                ("fact", models.TextField()),
                ("reading", models.TextField(blank=True)),
                (
                    "inputs",
                    course.site.json_field.ExactJSONField(
                        default=list, help_text="The keys of the entries analysed."
                    ),
                ),
                ("cites", course.site.json_field.ExactJSONField(default=list)),
                (
                    "prior_thoughts",
                    course.site.json_field.ExactJSONField(
                        default=list, help_text="The ids of the thoughts analysed."
                    ),
                ),
                ("cited_thoughts", course.site.json_field.ExactJSONField(default=list)),
                ("strength", models.PositiveIntegerField(default=1)),
                (
                    "mark",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("useful", "Useful"),
                            ("dismissed", "Dismissed"),
                            ("answered", "Answered"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("seen_at", models.DateTimeField(auto_now_add=True)),
                (
                    "cohort",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="classroom.cohort",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Look",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("signature", models.CharField(max_length=200)),
                ("inputs", course.site.json_field.ExactJSONField()),
                ("rejection", models.TextField(blank=True)),
                (
                    "cycle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="looks",
                        to="cognition.cycle",
                    ),
                ),
                (
                    "stored",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="cockpit.storedtranscript"
                    ),
                ),
                (
                    "thought",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="looks",
                        to="cognition.thought",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.AddField(
            model_name="cycle",
            name="thoughts",
            field=models.ManyToManyField(
                help_text="Those it added or strengthened.",
                related_name="cycles",
                to="cognition.thought",
            ),
        ),
        migrations.AddConstraint(
            model_name="cycle",
            constraint=models.UniqueConstraint(
                django.db.models.functions.comparison.Coalesce(
                    "cohort", 0, output_field=models.BigIntegerField()
                ),
                models.F("task"),
                condition=models.Q(("status__in", ("waiting", "under_way"))),
                name="one_unfinished_cycle_each",
            ),
        ),
    ]
