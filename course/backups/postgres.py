"""Copying every row between PostgreSQL and a SQLite snapshot.

The copy is given the tables of the release that wrote the original, so nothing is migrated here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, Error, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from course.lib.errors import LeanwallError
from course.site.log_format import cause_of
from course.site.startup import cannot_open, pending_migrations, start_django

SNAPSHOT = "snapshot"
BATCH = 500


def holds_data() -> bool:
    start_django()
    try:
        return bool(connection.introspection.table_names())
    except Error as error:
        raise cannot_open(error) from error


def has_other_users() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        return bool(cursor.fetchone()[0])


def copy_out(snapshot: Path) -> None:
    with _attached(snapshot), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        _copy(DEFAULT_DB_ALIAS, SNAPSHOT)


def copy_in(snapshot: Path) -> None:
    """Replace all tables with the snapshot's. If that fails, the database is left as it was."""
    with _attached(snapshot), transaction.atomic(), connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        cursor.execute("DROP SCHEMA IF EXISTS dbos CASCADE")
        models = _copy(SNAPSHOT, DEFAULT_DB_ALIAS)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


@contextmanager
def _attached(snapshot: Path) -> Iterator[None]:
    """Make the snapshot available to Django as a second database."""
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(snapshot)}
    connections.settings[SNAPSHOT] = connections.configure_settings({"default": own})["default"]
    try:
        yield
    except Error as error:
        message = f"The rows could not be copied ({cause_of(error)}). Nothing was changed."
        raise LeanwallError(message) from error
    finally:
        connections[SNAPSHOT].close()
        del connections[SNAPSHOT], connections.settings[SNAPSHOT]


def _copy(source: str, target: str) -> list[Any]:
    """Create the source's tables in the target, copy their rows, and return their models."""
    pending_migrations(source)  # Refuses rows from a newer release.
    applied = list(MigrationRecorder(connections[source]).applied_migrations())
    executor = MigrationExecutor(connections[target])
    latest = {app: (app, name) for app, name in sorted(applied)}
    tables = executor.migrate(list(latest.values())).apps.get_models(include_auto_created=True)
    # Foreign keys are checked on commit, so the order of the tables does not matter.
    with transaction.atomic(target):
        for table in tables:
            for field in table._meta.fields:
                vars(field).update(auto_now=False, auto_now_add=False)
            rows = map(_without_nul, table._base_manager.using(source).iterator(BATCH))
            while batch := list(islice(rows, BATCH)):
                table._base_manager.using(target).bulk_create(batch)
    return list(tables)


def _without_nul(row: Any) -> Any:
    """Replace NUL in text columns, which SQLite allows and PostgreSQL refuses."""
    for name, value in vars(row).items():
        if isinstance(value, str) and "\0" in value:
            setattr(row, name, value.replace("\0", "\ufffd"))
    return row
