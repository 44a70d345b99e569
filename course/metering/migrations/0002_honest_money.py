from typing import Any

from django.db import migrations, models


def describe_earlier_charges(apps: Any, schema_editor: Any) -> None:
    """They were not told apart, so they all stand as confirmed. The owner can clear any."""
    charges = apps.get_model("metering", "Charge").objects.using(schema_editor.connection.alias)
    charges.update(is_confirmed=True)
    charges.filter(user__is_staff=True).update(by_staff=True)
    charges.filter(user__memberships__role__in=("assistant", "instructor")).update(by_staff=True)


class Migration(migrations.Migration):
    dependencies = [
        ("metering", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="allowance",
            name="outsiders_may_spend",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="allowance",
            name="period_began_at",
            field=models.DateTimeField(help_text="Earlier charges do not count.", null=True),
        ),
        migrations.AddField(
            model_name="charge",
            name="by_staff",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="charge",
            name="cleared_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="charge",
            name="held_until",
            field=models.DateTimeField(help_text="Renewed while the call is in flight.", null=True),
        ),
        migrations.AddField(
            model_name="charge",
            name="is_confirmed",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(describe_earlier_charges, migrations.RunPython.noop),
    ]
