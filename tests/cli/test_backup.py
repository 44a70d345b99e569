import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.site import Site

ROSTER = Path(__file__).parents[1] / "inputs" / "rosters" / "canvas.csv"


def rows(site):
    with closing(sqlite3.connect(site.folder / "data" / "leanwall.sqlite3")) as database:
        return list(database.iterdump())


def test_a_backup_made_while_serving_restores_every_row_and_file(tmp_path):
    backup, copy = (
        tmp_path / "course.zip",
        Site(tmp_path, {"LEANWALL_DATA": str(tmp_path / "new/data")}),
    )
    with Site(tmp_path, options=["--no-worker"]) as site:
        assert set(site.run("demo", "--students", "5")["sign_in"]) == {"instructor", "student"}
        assert [site.run("roster", ROSTER, "--class", "demo")["added"] for _ in range(2)] == [3, 0]
        (thoughts := tmp_path / "data/thoughts/demo").mkdir(parents=True)
        (thoughts / "one.md").write_text("A thought")
        site.run("backup", backup)
        with pytest.raises(AssertionError, match="Leanwall is running"):
            site.run("restore", backup, "--force")

    copy.run("restore", backup)
    assert rows(Site(tmp_path / "new")) == rows(site)
    assert any("Synthetic Student 005" in row for row in rows(site))
    assert (tmp_path / "new/data/thoughts/demo/one.md").read_text() == "A thought"

    with pytest.raises(AssertionError, match="already holds data"):
        copy.run("restore", backup)
    assert Path(copy.run("restore", backup, "--force")["set_aside"], "leanwall.sqlite3").exists()


def test_a_file_that_is_no_backup_is_neither_restored_nor_overwritten(
    leanwall, tmp_path, monkeypatch
):
    monkeypatch.setenv("LEANWALL_DATA", str(tmp_path))
    (data := tmp_path / "leanwall.sqlite3").write_text("data")
    (notes := tmp_path / "notes.txt").write_text("notes")
    assert [
        leanwall(*command)[0] for command in (("backup", notes), ("restore", notes, "--force"))
    ] == [2, 2]
    assert (data.read_text(), notes.read_text()) == ("data", "notes")


def test_a_terminal_that_lacks_a_letter_still_gets_the_roster(tmp_path):
    site = Site(tmp_path, {"PYTHONIOENCODING": "ascii"})
    command = [*site.command, "roster", ROSTER, "--dry-run"]
    assert b"\\xc5se Eksempel" in subprocess.check_output(command, env=site.environment)
