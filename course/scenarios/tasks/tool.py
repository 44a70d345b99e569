"""A task's tool: a Python function that is handed all the material, and runs in the sandbox."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from course.lib import sandbox
from course.lib.sandbox import MAX_CODE, CodeError
from course.lib.textfiles import replace_surrogates

WHAT = "The tool"
MAX_RESULT = 40_000
RESERVED_NAMES = ("answer", "say", "recall")


@dataclass(frozen=True)
class Signature:
    name: str
    description: str


def signature_of(code: str) -> Signature:
    """Find the tool among the code's functions: the last that no other calls. Nothing is run."""
    tree = _parsed(code)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    helpers = {
        node.id
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and node.id != function.name
    }
    tool = next((f for f in reversed(functions) if f.name not in helpers), None)
    if tool is None:
        raise CodeError(WHAT, "Define one function, such as: def my_tool(material):")
    parameters = [*tool.args.posonlyargs, *tool.args.args]
    if not parameters or len(parameters) - len(tool.args.defaults) > 1:
        raise CodeError(WHAT, f"{tool.name} must take one argument, the material.", tool.lineno)
    if tool.name in RESERVED_NAMES or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", tool.name):
        problem = f'A tool cannot be called "{tool.name[:70]}". Choose another plain name.'
        raise CodeError(WHAT, problem, tool.lineno)
    description = ast.get_docstring(tool) or tool.name.replace("_", " ").capitalize() + "."
    return Signature(tool.name, " ".join(description.split()))


def result_of(code: str, material: Sequence[str]) -> str:
    """Run the tool. A list of lines becomes lines, and any other value becomes JSON."""
    name = signature_of(code).name
    value = sandbox.call(WHAT, code, name, material)
    if value is None:
        raise CodeError(WHAT, f"{name} returned nothing. End it with a return statement.")
    if isinstance(value, list) and value and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    text = (
        value if isinstance(value, str) and value.strip() else json.dumps(value, ensure_ascii=False)
    )
    if len(text) > MAX_RESULT:
        raise CodeError(WHAT, f"{name} returned over the limit of {MAX_RESULT:,} characters.")
    return replace_surrogates(text)


def _parsed(code: str) -> ast.Module:
    if len(code) > MAX_CODE:
        raise CodeError(WHAT, f"It is over the limit of {MAX_CODE:,} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):  # A warning would quote it in the log.
            return ast.parse(code)
    except SyntaxError as error:
        raise CodeError(WHAT, f"{type(error).__name__}: {error.msg}.", error.lineno) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise CodeError(WHAT, "It is nested too deeply, or is not text.") from error
