"""A task: a question with one right answer, and material that is marked needed or extraneous."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

import yaml

from course.lib.digests import digest
from course.lib.errors import BadInputError
from course.lib.sandbox import CodeError
from course.scenarios.tasks.answers import are_equal
from course.scenarios.tasks.tool import signature_of
from course.wall.wire import Json

FORMAT = 1
MAX_LINES = 500
MAX_CHARACTERS = 40_000
MAX_QUESTION = 4_000
MAX_OPTIONS = 26
MAX_OPTION = 200


@dataclass(frozen=True)
class Problem:
    """Something wrong with a task, or unfair about it."""

    field: str
    message: str
    position: int | None = None
    """Which item of a list, or which line of the tool, counting from 0."""


@dataclass(frozen=True)
class Task:
    """It may be incomplete, as a draft is. Only one with no `errors` can be run."""

    title: str = ""
    task: str = ""
    needed: tuple[str, ...] = ()
    extraneous: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    answer: str = ""
    tool: str = ""

    @property
    def material(self) -> list[str]:
        """Every line once. It is sorted, so that its order says nothing of what is needed."""
        return sorted({*self.needed, *self.extraneous})

    @cached_property
    def fingerprint(self) -> str:
        return digest(json.dumps(self.to_json()))

    def to_json(self) -> Json:
        given = {name: value for name, value in asdict(self).items() if value}
        lists = {name: list(value) for name, value in given.items() if isinstance(value, tuple)}
        return {"format": FORMAT} | given | lists

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """Read what `to_json` wrote. For a file that a person wrote, see `file.py`."""
        check_format(str(data.get("format", FORMAT)))
        given: Json = {k: tuple(v) if isinstance(v, list) else v for k, v in data.items()}
        given.pop("format", None)
        return cls(**given)

    def to_yaml(self) -> str:
        return yaml.dump(self.to_json(), Dumper=_Dumper, sort_keys=False, allow_unicode=True)

    @cached_property
    def errors(self) -> list[Problem]:
        """What keeps this task from being run. Finding them runs none of its code."""
        return [*self._gaps(), *self._excesses(), *self._option_errors(), *self._tool_errors()]

    def _gaps(self) -> Iterator[Problem]:
        if not self.task.strip():
            yield Problem("task", "Write the question that the agent must answer.")
        if not self.needed:
            yield Problem("needed", "Give at least one line that is needed to answer it.")
        if not self.answer.strip():
            yield Problem("answer", "Give the one right answer.")
        needed = set(self.needed)
        for position, line in enumerate(self.extraneous):
            if line in needed:
                yield Problem("extraneous", f'"{line[:60]}" is also marked as needed.', position)

    def _excesses(self) -> Iterator[Problem]:
        lines = self.needed + self.extraneous
        if len(lines) > MAX_LINES or sum(map(len, lines)) > MAX_CHARACTERS:
            limit = f"{MAX_LINES} lines and {MAX_CHARACTERS:,} characters"
            yield Problem("extraneous", f"The material is over the limit of {limit}.")
        if len(self.task) > MAX_QUESTION:
            yield Problem("task", f"It is over the limit of {MAX_QUESTION:,} characters.")
        if len(self.options) > MAX_OPTIONS:
            yield Problem("options", f"There can be {MAX_OPTIONS} options at most.")
        for name, texts in (("options", self.options), ("answer", [self.answer])):
            if any(len(text) > MAX_OPTION for text in texts):
                yield Problem(name, f"An answer can have {MAX_OPTION} characters at most.")

    def _option_errors(self) -> Iterator[Problem]:
        options = self.options[:MAX_OPTIONS]
        if len(options) == 1:
            yield Problem("options", "Give at least two options, or none.")
        for position, option in enumerate(options):
            if any(are_equal(option, earlier) for earlier in options[:position]):
                yield Problem(
                    "options", f'"{option[:60]}" is the same as an earlier one.', position
                )
        if options and self.answer.strip() and not any(are_equal(self.answer, o) for o in options):
            yield Problem("answer", f'"{self.answer[:60]}" is not one of the options.')

    def _tool_errors(self) -> Iterator[Problem]:
        try:
            if self.tool.strip():
                signature_of(self.tool)
        except CodeError as error:
            yield Problem("tool", error.problem, error.line and error.line - 1)


def check_format(version: str) -> None:
    if version.strip() and not are_equal(version, str(FORMAT)):
        advice = "Upgrade Leanwall." if version.isdecimal() else f'Write "format: {FORMAT}".'
        raise BadInputError(
            f"This release reads task format {FORMAT}, not {version[:20]}. {advice}"
        )


class _Dumper(yaml.SafeDumper):
    """Writes text of several lines, such as the tool, as an indented block."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)
