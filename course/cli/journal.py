"""A trial's journal: a line for each finished run, so that the same command can resume."""

import json
from dataclasses import asdict, replace
from pathlib import Path

from course.agent.embedded.weights import EMBEDDED, LATEST, PREVIOUS
from course.agent.models import Model
from course.agent.state import Setup
from course.agent.tally import Row
from course.lib.errors import BadInputError
from course.wall.wire import Json

FORMAT = 1


class Journal:
    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._rows: dict[str, Row] = {}
        self.embedded_model: Model | None = None
        """The embedded model that the trial began on. A resumed trial keeps using it."""
        if file is None:
            return
        try:
            file.touch()
            for line in filter(str.strip, file.read_text(encoding="utf-8-sig").splitlines()):
                self._read(json.loads(line))
        except OSError as error:
            raise BadInputError(f"Cannot use {file}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise BadInputError(f"{file} is not a trial's journal. Name another file.") from error

    def find(self, setup: Setup) -> Row | None:
        return self._rows.get(_key(setup.to_json()))

    def add(self, setup: Setup, row: Row) -> None:
        if self._file and row.is_judged:
            entry = {"format": FORMAT, "setup": setup.to_json(), "run": asdict(row)}
            with self._file.open("a", encoding="utf-8") as file:
                print(json.dumps(entry), file=file)

    def _read(self, entry: Json) -> None:
        setup, row = entry["setup"], Row(**entry["run"])
        model = Model.stored(setup["model"])
        if "advised" not in entry["run"]:  # In release 0.1, each shipped cue gave advice.
            was_cued = model.file and setup["scenario"] in ("venue", "exams", "editor")
            row = replace(row, model=model.title, advised=bool(was_cued))
        if setup["model"] in (EMBEDDED, LATEST, PREVIOUS):
            self.embedded_model = self.embedded_model or model
        self._rows[_key(setup | {"model": model.name})] = row


def _key(setup: Json) -> str:
    return json.dumps(setup, sort_keys=True)
