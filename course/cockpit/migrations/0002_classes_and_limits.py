import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0004_classes_and_limits"),
        ("cockpit", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedtranscript",
            name="size",
            field=models.PositiveIntegerField(default=0, help_text="In bytes, for the quota."),
        ),
        migrations.AlterField(
            model_name="storedtranscript",
            name="cohort",
            field=models.ForeignKey(
                help_text="Whose staff see it.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="classroom.cohort",
            ),
        ),
    ]
