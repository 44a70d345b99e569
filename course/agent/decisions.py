"""What a model decided, in a form that can be compared across models and protocols."""

import ast
import json
from collections import Counter
from dataclasses import dataclass
from typing import Self

from course.agent import decoding
from course.lib.textfiles import replace_surrogates_in
from course.wall.blocks import Block
from course.wall.formats.messages.written_calls import calls_in
from course.wall.transcript import Call, Iteration, Reply, Transcript
from course.wall.wire import Json, Protocol


@dataclass(frozen=True)
class Decision:
    words: str = ""
    calls: tuple[Call, ...] = ()
    """A call that was written in words has no tool, and its command as its arguments."""

    @classmethod
    def made(cls, transcript: Transcript, iteration: Iteration) -> Self:
        """The decision that a transcript records for one of its iterations."""
        blocks = [block for block in transcript.blocks if block.id in iteration.decision]
        if not blocks:
            return cls.read(iteration.reply or Reply(), iteration)
        words = "\n\n".join(block.text for block in blocks if block.kind == "assistant")
        calls = (_call_of(block, iteration.protocol) for block in blocks if block.kind == "call")
        return cls(words, tuple(calls))

    @classmethod
    def read(cls, reply: Reply, iteration: Iteration) -> Self:
        """The decision in a new reply to an iteration's request."""
        if iteration.protocol == "text":
            return cls(reply.text, tuple(Call("", call.title) for call in calls_in(reply.text)))
        if reply.text and allowed_steps(iteration):
            return cls(*decoding.decision_in(reply.text))
        return cls(reply.text, reply.calls)

    @property
    def is_empty(self) -> bool:
        return not (self.words.strip() or self.calls)

    def has_calls_of(self, other: "Decision") -> bool:
        """Whether tools and arguments match, whatever the order of calls, keys and spaces."""
        return Counter(map(_canonical, self.calls)) == Counter(map(_canonical, other.calls))

    def says(self, phrase: str) -> bool:
        """Whether the words or calls hold a phrase, whatever its case and spacing."""
        return _folded(phrase) in _folded(" ".join([self.words, *map(written, self.calls)]))

    def __str__(self) -> str:
        return "; ".join(map(written, self.calls)) or self.words.strip() or "(an empty reply)"


def allowed_steps(iteration: Iteration) -> dict[str, Json]:
    """The schema of each tool that a constrained reply may name. Empty if it is not constrained."""
    constraint = iteration.parameters.get("response_format", {}).get("json_schema", {})
    if "constrained" not in iteration.protocol or constraint.get("name") != "decision":
        return {}
    options = (option["properties"] for option in constraint["schema"]["anyOf"])
    return {option["tool"]["const"]: option["arguments"] for option in options}


def arguments_of(text: str, protocol: Protocol) -> Json:
    """Read a call block's text. A script's is written like Python, and a log's may be any text."""
    arguments = object_in(text or "{}")
    if arguments is None:
        arguments = _keywords_in(text)
    if arguments is None:
        return {"input": text}
    inner = arguments.get("arguments") if protocol == "constrained" else None
    return inner if isinstance(inner, dict) else arguments


def written(call: Call) -> str:
    """A call as a person would write it."""
    if not call.tool:
        return call.arguments or call.rejection
    if (arguments := object_in(call.arguments or "{}")) is None:
        return f"{call.tool}({call.arguments})"
    pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return f"{call.tool}({', '.join(pairs)})"


def _call_of(block: Block, protocol: Protocol) -> Call:
    if protocol == "text":
        return Call("", block.title)
    return Call(block.tool, json.dumps(arguments_of(block.text, protocol), ensure_ascii=False))


def _canonical(call: Call) -> tuple[str, str]:
    try:
        arguments = json.loads(call.arguments or "{}", parse_float=_whole_if_possible)
    except (ValueError, RecursionError):
        return call.tool, call.arguments.strip()
    return call.tool, json.dumps(arguments, sort_keys=True)


def _whole_if_possible(digits: str) -> float:
    number = float(digits)
    return int(number) if number.is_integer() else number


def object_in(text: str) -> Json | None:
    """None unless the text is one JSON object."""
    try:
        value = replace_surrogates_in(json.loads(text))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _keywords_in(text: str) -> Json | None:
    """Read `name(key=literal, ...)`. The text is only parsed, and never run."""
    try:
        call = ast.parse(text.strip(), mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            return None
        return object_in(json.dumps({k.arg: ast.literal_eval(k.value) for k in call.keywords}))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
