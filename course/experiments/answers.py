"""What a learner has typed in the task editor, and the task that it makes."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from itertools import zip_longest
from typing import Self

from course.scenarios.tasks.task import MAX_LINES, Task
from course.wall.wire import Json

DEFAULT_SEEDS = 8
UNTITLED = "Untitled task"


@dataclass(frozen=True)
class MaterialColumn:
    """The needed or the extraneous material, as the editor shows it."""

    name: str
    rows: list[tuple[str, str]]
    """Each item of the worksheet's column, with the material that was given for it."""
    more: str

    @property
    def lines(self) -> list[str]:
        return lines_of(*(material for _, material in self.rows), self.more)

    @property
    def items_without_material(self) -> list[str]:
        return [item for item, material in self.rows if not material.strip()]


@dataclass(frozen=True)
class TaskAnswers:
    title: str = ""
    question: str = ""
    options: str = ""
    answer: str = ""
    needed_items: list[str] = field(default_factory=list)
    needed_material: list[str] = field(default_factory=list)
    needed: str = ""
    extraneous_items: list[str] = field(default_factory=list)
    extraneous_material: list[str] = field(default_factory=list)
    extraneous: str = ""
    document: str = ""
    marked: list[str] = field(default_factory=list)
    """The document's needed lines. They are kept as text, so an edit elsewhere moves no mark."""
    tool: str = ""
    with_tool: str = ""
    with_control: str = ""
    seeds: str = str(DEFAULT_SEEDS)

    @classmethod
    def from_json(cls, answers: Json) -> Self:
        return cls(**{f.name: answers[f.name] for f in fields(cls) if f.name in answers})

    @classmethod
    def from_task(cls, task: Task) -> Self:
        return cls(
            title=" ".join(task.title.split()),
            question=task.task,
            options="\n".join(map(_on_one_line, task.options)),
            answer=_on_one_line(task.answer),
            needed="\n".join(map(_on_one_line, task.needed)),
            extraneous="\n".join(map(_on_one_line, task.extraneous)),
            tool=task.tool,
            with_tool="on" if task.tool.strip() else "",
        )

    def to_json(self) -> Json:
        return asdict(self)

    @property
    def name(self) -> str:
        return self.title.strip() or UNTITLED

    @property
    def columns(self) -> list[MaterialColumn]:
        needed = zip_longest(self.needed_items, self.needed_material, fillvalue="")
        extraneous = zip_longest(self.extraneous_items, self.extraneous_material, fillvalue="")
        return [
            MaterialColumn("needed", list(needed), self.needed),
            MaterialColumn("extraneous", list(extraneous), self.extraneous),
        ]

    @property
    def document_lines(self) -> list[tuple[str, bool]]:
        """Each line that can be marked, and whether it is."""
        marked = set(self.marked)
        return [(line, line in marked) for line in lines_of(self.document)[:MAX_LINES]]

    @cached_property
    def task(self) -> Task:
        typed_needed, typed_extraneous = (column.lines for column in self.columns)
        document, marked = lines_of(self.document), set(self.marked)
        needed = _distinct([*typed_needed, *(line for line in document if line in marked)])
        taken = set(needed)
        unmarked = (line for line in document if line not in taken)
        return Task(
            title=self.name,
            task=self.question.strip(),
            needed=tuple(needed),
            extraneous=tuple(_distinct([*typed_extraneous, *unmarked])),
            options=tuple(lines_of(self.options)),
            answer=self.answer.strip(),
            tool=self.tool if self.with_tool and self.tool.strip() else "",
        )


def lines_of(*texts: str) -> list[str]:
    """Every line that is not blank, once. static/experiments/editor.js splits the same way."""
    lines = (line.strip() for text in texts for line in text.split("\n"))
    return _distinct(filter(None, lines))


def _distinct(lines: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(lines))


def _on_one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n"))
