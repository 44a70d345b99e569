import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.site import Site

ROOT = Path(__file__).parents[2]
BOOKKEEPING = ("django_migrations", "sqlite_sequence", "shared_cache")


def rows_in(backup):
    file = zipfile.ZipFile(backup).extract("leanwall.sqlite3", backup.with_suffix(""))
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = lambda cursor, row: dict(sqlite3.Row(cursor, row))
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            name: sorted(
                str(sorted(row.items())) for row in database.execute(f"SELECT * FROM {name}")
            )
            for name in (table["name"] for table in tables)
            if name not in BOOKKEEPING
        }


def test_a_course_moves_to_postgresql_and_back_with_every_row(tmp_path, postgres):
    laptop = Site(tmp_path / "laptop")
    campus = Site(
        tmp_path / "campus", postgres.new_database(migrated=False), options=["--no-worker"]
    )
    shutil.copytree(ROOT / "tests/releases/0.1/data", tmp_path / "laptop/data")
    there, back = tmp_path / "there.zip", tmp_path / "back.zip"
    laptop.run("backup", there)
    campus.run("restore", there)
    campus.run("backup", back)
    assert rows_in(back) == rows_in(there)
    assert list(tmp_path.glob("campus/data/thoughts/demo/*.md"))

    with pytest.raises(AssertionError, match="already holds data"):
        campus.run("restore", there)
    assert Path(campus.run("restore", there, "--force")["set_aside"], "replaced.zip").exists()
    campus.run("demo", "--students", "12")  # New rows take ids after the copied ones.
    with campus:
        assert "Synthetic Student 012" in campus.client().get("/classes/demo/gradebook/").text
