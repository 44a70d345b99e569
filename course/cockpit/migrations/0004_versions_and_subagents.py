from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("cockpit", "0003_own_tasks")]

    operations = [
        migrations.AddField(
            model_name="storedtranscript",
            name="version",
            field=models.UUIDField(help_text="New with each change to the data.", null=True),
        ),
        migrations.AddField(
            model_name="storedtranscript",
            name="main",
            field=models.ForeignKey(
                help_text="Of a sub-agent.",
                null=True,
                on_delete=models.CASCADE,
                related_name="subagents",
                to="cockpit.storedtranscript",
            ),
        ),
    ]
