"""The `///` blocks: boxes, speaker notes, exercises and labs."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated, Any

from pydantic import Field

from course.agent.state import Arm
from course.errors import BadInputError, unknown
from course.markup.lesson import Box, Element, Lab, Notes, Passage, Worksheet
from course.markup.options import Options, T, WithUnit, Words, read_options
from course.markup.passages import Node, nodes, passage
from course.markup.source import Source
from course.scenarios import scenario_named
from course.wall.policy import Policy


@dataclass(frozen=True)
class RawBlock:
    name: str
    title: str
    line: int
    lines: list[str]
    source: Source

    @classmethod
    def of(cls, node: Node, source: Source) -> "RawBlock":
        tree = node.tree
        if not tree.meta["closed"]:
            source.error(node.line, f'This {tree.info} block never ends. Close it with "///".')
        return cls(tree.info, tree.meta["title"], node.line, tree.content.split("\n"), source)

    @property
    def option_lines(self) -> list[str]:
        return list(takewhile(lambda line: line.startswith(("  ", "\t")), self.lines))

    def options(self, model: type[T]) -> T:
        lines = textwrap.dedent("\n".join(self.option_lines).expandtabs(4)).split("\n")
        return read_options(model, lines, self.line + 1, self.source)

    def contents(self, *inner: str) -> tuple[tuple[Passage, ...], dict[str, "RawBlock"]]:
        """Its passages, and those inner blocks that it is allowed to hold."""
        skipped = len(self.option_lines)
        passages, blocks = [], {}
        for node in nodes("\n".join(self.lines[skipped:]), self.line + 1 + skipped, self.source):
            if node.tree.type != "block":
                passages.append(passage(node, self.source))
            elif node.tree.info in inner:
                blocks[node.tree.info] = RawBlock.of(node, self.source)
            else:
                message = f"A {node.tree.info} block cannot stand inside a {self.name} block."
                self.source.error(node.line, f'{message} Is a closing "///" missing?')
        return tuple(passages), blocks

    def body(self) -> tuple[Passage, ...]:
        return self.contents()[0]

    def claim(self, id: str) -> str:
        if id:
            self.source.claim(id, self.line)
            self.source.course_ids[id] = self.line
        else:
            self.source.error(self.line, f'A {self.name} needs an indented "id:" on its next line.')
        return id


class WorksheetOptions(Options):
    id: str = ""
    points: Annotated[float, WithUnit, Field(ge=0, le=10_000)] = 0
    rubric: Words = ()


class LabOptions(Options):
    id: str = ""
    scenario: str = ""
    arms: Words = ("crowded", "lean")
    seed: Annotated[int, Field(ge=0)] = 1
    dials: dict[str, int] = Field(default_factory=dict)
    policies: dict[str, dict[str, Any]] = Field(default_factory=dict)


def read_block(node: Node, source: Source) -> Element | None:
    block = RawBlock.of(node, source)
    if block.name not in READERS:
        source.error(node.line, unknown("block", block.name, READERS))
        return None
    try:
        return READERS[block.name](block)
    except BadInputError as error:
        source.error(node.line, str(error))
        return None


def _box(block: RawBlock) -> Box:
    block.options(Options)
    return Box(block.name, block.title, block.body())


def _notes(block: RawBlock) -> Notes:
    block.options(Options)
    return Notes(block.body())


def _worksheet(block: RawBlock) -> Worksheet:
    options = block.options(WorksheetOptions)
    body, inner = block.contents("answer")
    answer = inner["answer"].body() if inner else ()
    title = block.title or "Worksheet"
    return Worksheet(block.claim(options.id), title, body, options.points, options.rubric, answer)


def _lab(block: RawBlock) -> Lab:
    options = block.options(LabOptions)
    id, body = block.claim(options.id), block.body()
    scenario = scenario_named(options.scenario)
    policies = {name: _policy(name, rules) for name, rules in options.policies.items()}
    arms = tuple(Arm.parse(scenario, arm, policies) for arm in options.arms)
    if not arms:
        raise BadInputError("arms: name at least one, like [crowded, lean].")
    dials = scenario.settle_dials(options.dials)
    return Lab(id, block.title or "Lab", body, scenario, arms, dials, options.seed, policies)


def _policy(name: str, rules: dict[str, Any]) -> Policy:
    try:
        return Policy.from_json(rules | {"name": name})
    except BadInputError as error:
        raise BadInputError(f'Policy "{name}": {error}') from error


READERS: dict[str, Callable[[RawBlock], Element]] = {
    "box": _box,
    "principle": _box,
    "steps": _box,
    "discussion": _box,
    "notes": _notes,
    "worksheet": _worksheet,
    "lab": _lab,
}
