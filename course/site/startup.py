"""Starting Django, and bringing the database up to this release."""

import os

import django
from django.core.management import call_command
from django.db import DatabaseError, Error, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from course.lib.errors import BadInputError, LeanwallError
from course.site.log_format import cause_of
from course.site.storage import data_file

MIGRATION_LOCK = 0x1EA9_3A11


def start_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "course.settings"
    django.setup()


def open_database() -> None:
    """Start Django and apply any pending migrations, one process at a time."""
    start_django()
    try:
        with FileLock(data_file("migrate.lock")), connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("PRAGMA journal_mode=WAL")
                cursor.fetchall()
            else:  # This keeps other machines from migrating until the connection closes.
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            if pending_migrations():
                call_command("migrate", verbosity=0, skip_checks=True)
                if connection.vendor == "sqlite":
                    # Earlier releases left deleted text in the file's free pages.
                    cursor.execute("VACUUM")
    except DatabaseError as error:
        raise cannot_open(error) from error
    finally:
        connection.close()


def pending_migrations(database: str = "default") -> int:
    """Count the migrations not yet applied. Data from a newer release is refused."""
    executor = MigrationExecutor(connections[database])
    known = executor.loader.disk_migrations
    if newer := set(executor.loader.applied_migrations) - set(known):
        raise BadInputError(
            f"This data was written by a newer Leanwall (it has {'.'.join(min(newer))}). "
            "Upgrade, or set LEANWALL_DATA to another folder."
        )
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def cannot_open(error: Error) -> LeanwallError:
    """The error to show for a database that cannot be opened, with the variable to check."""
    variable = "LEANWALL_DATA" if connection.vendor == "sqlite" else "LEANWALL_DATABASE_URL"
    return LeanwallError(f"Cannot open the database: {cause_of(error)}. Check {variable}.")
