import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0002_shared_cache"),
        ("cockpit", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="storedtranscript",
            name="cohort",
            field=models.ForeignKey(
                help_text="If no person owns it.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="classroom.cohort",
            ),
        ),
        migrations.AlterField(
            model_name="storedtranscript",
            name="owner",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
