"""What a release stored and offered holds in every later one. Never edit a release's folder."""

import json
import shutil
from pathlib import Path

import pytest

from leanwall import Policy, Transcript
from tests.support.site import Site
from tests.support.surface import json_keys, surface

RELEASES = sorted(folder for folder in Path(__file__).parent.iterdir() if folder.name[0].isdigit())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def holds(now, then):
    """Whether `now` equals `then`, apart from keys that a later release added."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@each_release
def test_its_data_folder_opens_whole(release, tmp_path):
    shutil.copytree(release / "data", tmp_path / "data")
    expected = json.loads((release / "expected.json").read_text())
    thought_files = {file: file.read_text() for file in tmp_path.glob("data/thoughts/*/*.md")}
    with Site(tmp_path, options=["--no-worker"]) as site:
        owner = site.client()
        assert holds(owner.get("/my-work.json").json(), expected["work"])
        for address, text in expected["pages"].items():
            assert text in owner.get(address).raise_for_status().text, address
        thoughts = site.run("thoughts")["thoughts"]
    assert [thought["content"] for thought in thoughts] == expected["thoughts"]
    assert {Path(thought["file"]) for thought in thoughts} == set(thought_files)


@each_release
def test_its_files_are_read(release, tmp_path):
    work = json.loads((release / "expected.json").read_text())["work"]
    assert [Policy.from_json(rules).budget for rules in work["policies"]] == [900]
    assert all(Transcript.from_json(data).tokens_read for data in work["transcripts"])
    site = Site(tmp_path, migrated=False)
    assert site.run("lint", release / "course")["problems"] == []
    site.run("restore", release / "backup.zip")
    assert site.run("thoughts")["thoughts"]


@each_release
def test_its_names_flags_and_routes_are_all_there(release):
    then, now = json.loads((release / "surface.json").read_text()), surface()
    assert {kind: set(then[kind]) - set(now[kind]) for kind in now} == {kind: set() for kind in now}


@each_release
def test_its_json_keys_are_all_there(release, tmp_path, provider):
    then = json.loads((release / "surface.json").read_text())["json"]
    assert set(then) - set(json_keys(tmp_path, provider)) == set()
