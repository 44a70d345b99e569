"""A search's journal: a line for each reply, so that the same command can resume."""

import json
from pathlib import Path

from course.lib.errors import BadInputError
from course.wall.wire import Json
from course.why.search.answers import REPLY

FORMAT = 1


class Journal:
    def __init__(self, file: Path | None, model: str) -> None:
        self._file, self._model = file, model
        self.replies: list[Json] = []
        """Those that `model` gave."""
        if file is None:
            return
        try:
            file.touch()
            self._read(file)
        except OSError as error:
            raise BadInputError(f"Cannot use {file}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise BadInputError(f"{file} is not a search's journal. Name another file.") from error

    def add(self, reply: Json) -> None:
        if self._file:
            with self._file.open("a", encoding="utf-8") as file:
                entry = {"format": FORMAT, "model": self._model, "reply": reply}
                print(json.dumps(entry), file=file)

    def _read(self, file: Path) -> None:
        text = file.read_text(encoding="utf-8-sig")
        for entry in map(json.loads, filter(str.strip, text.split("\n"))):
            REPLY.validate_python(entry["reply"])
            if entry["model"] == self._model:
                self.replies.append(entry["reply"])
        if text and not text.endswith("\n"):  # An editor may have dropped the last line's end.
            file.write_text(f"{text}\n", encoding="utf-8")
