"""Filling the task editor from a worksheet."""

import builtins
import keyword
import re
from dataclasses import replace
from textwrap import shorten

from course.exercises.kinds.worksheet import Answers
from course.experiments.answers import TaskAnswers
from course.scenarios.tasks.tool import RESERVED_NAMES

PLAIN_NAME = "my_tool"
COMMON_WORDS = ("each", "from", "into", "that", "their", "this", "what", "which", "with")
STARTER_LINE = "# This starter only looks for words. Make it do the real work."
STARTER = '''\
def {name}(material):
    """{description}"""
{notes}    # material is a list of all the lines, in shuffled order.
    {starter_line}
    words = [{words}]
    return [line for line in material
            if any(word in line.lower() for word in words)]
'''


def merged(answers: TaskAnswers, sheet: Answers, before: Answers) -> TaskAnswers:
    """Bring across what changed on the worksheet. Nothing typed in the editor is replaced."""
    filled_before = _filled(before)
    changes = {
        name: value
        for name, value in _filled(sheet).items()
        if getattr(answers, name) in ("", filled_before[name])
    }
    if sheet.tool.strip() and not before.tool.strip():
        changes["with_tool"] = "on"
    needed, extraneous = (column.rows for column in answers.columns)
    needed, extraneous = _rows(needed, sheet.intrinsic), _rows(extraneous, sheet.extraneous)
    return replace(
        TaskAnswers.from_json(answers.to_json() | changes),
        needed_items=[item for item, _ in needed],
        needed_material=[material for _, material in needed],
        extraneous_items=[item for item, _ in extraneous],
        extraneous_material=[material for _, material in extraneous],
    )


def starter_for(sheet: Answers) -> str:
    """A tool that runs as it stands, named and described after the worksheet's."""
    notes = {"It should take over": sheet.heaviest, "Your worksheet's call": sheet.call}
    words = re.findall(r"[a-z]{4,}", f"{sheet.heaviest} {sheet.tool}".lower())
    sought = [word for word in dict.fromkeys(words) if word not in COMMON_WORDS][:5] or ["total"]
    description = _plain(sheet.tool, 200).replace("\\", "/").replace('"', "'")
    return STARTER.format(
        name=_function_name(sheet),
        description=description or "Say here what the tool does. The agent reads this.",
        notes="".join(f"    # {label}: {_plain(t, 200)}\n" for label, t in notes.items() if t),
        starter_line=STARTER_LINE,
        words=", ".join(f'"{word}"' for word in sought),
    )


def _filled(sheet: Answers) -> dict[str, str]:
    return {
        "title": _plain(sheet.task, 60),
        "question": sheet.task.strip(),
        "tool": starter_for(sheet),
    }


def _rows(rows: list[tuple[str, str]], items: list[str]) -> list[tuple[str, str]]:
    """A row for each item. One that has left the worksheet stays if it has material."""
    kept = [(item, material) for item, material in rows if material.strip() or item in items]
    known = {item for item, _ in kept}
    return kept + [(item, "") for item in dict.fromkeys(items) if item not in known]


def _function_name(sheet: Answers) -> str:
    called = re.search(r"\b([A-Za-z]\w{0,63})\(", sheet.call, re.ASCII)
    words = [w for w in re.findall(r"[a-z]+", sheet.tool.lower()) if w not in ("a", "an", "the")]
    name = called[1] if called else "_".join(words[:2])[:64]
    is_taken = name in RESERVED_NAMES or keyword.iskeyword(name) or hasattr(builtins, name)
    return PLAIN_NAME if is_taken or not name else name


def _plain(text: str, width: int) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text[: 4 * width])
    return shorten(printable, width, placeholder="…")
