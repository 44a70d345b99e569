"""A code exercise's tests. Each is a function that ends in `assert EXPRESSION == VALUE`.

A test is split in two. The expression runs in the sandbox, beside the learner's code. The value
stays outside, where that code can neither read it nor take part in the comparison.
"""

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass

from course.lib.errors import BadInputError

MAX_TESTS = 20
MAX_VALUE = 20_000
"""In characters of JSON."""
SHAPE = 'A test takes no arguments, and ends in its only assert, like "assert double(2) == 4".'


@dataclass(frozen=True)
class Case:
    name: str
    line: int
    """Where it starts in the lesson's file."""
    source: str
    snippet: str
    """Code that gives the expression's value as JSON."""
    expected: str
    """As JSON."""


class CaseError(BadInputError):
    """A fault in the tests. The message never quotes them, since they may be hidden."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_cases(
    code: str, first_line: int, shared: Sequence[ast.stmt] = ()
) -> tuple[tuple[Case, ...], list[ast.stmt]]:
    """Return the tests, and the helpers that they can use: `shared`, and all else in the code."""
    code = "\n" * (first_line - 1) + code  # The parser then counts lines as the lesson's file does.
    try:
        statements = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None) or first_line
        raise CaseError(line, "This line of the tests is not valid Python.") from None
    tests = [s for s in statements if isinstance(s, ast.FunctionDef) and s.name.startswith("test_")]
    helpers = [*shared, *(s for s in statements if s not in tests)]
    if stray := next((s for s in helpers if isinstance(s, ast.Assert)), None):
        raise CaseError(stray.lineno, 'Put this assert in a function whose name starts "test_".')
    if not 0 < len(tests) <= MAX_TESTS:
        raise CaseError(first_line, f'Write 1 to {MAX_TESTS} functions whose names start "test_".')
    lines = code.split("\n")
    return tuple(_case(test, helpers, lines) for test in tests), helpers


def _case(test: ast.FunctionDef, helpers: list[ast.stmt], lines: list[str]) -> Case:
    asserts = sum(isinstance(node, ast.Assert) for node in ast.walk(test))
    match test.body:
        case [*steps, ast.Assert(test=ast.Compare(actual, [ast.Eq()], [value]))] if (
            asserts == 1 and not ast.unparse(test.args)
        ):
            return Case(
                name=test.name.removeprefix("test_").replace("_", " "),
                line=test.lineno,
                source="\n".join(lines[test.lineno - 1 : test.end_lineno]),
                snippet=_snippet([*helpers, *steps], actual),
                expected=_as_json(value),
            )
    raise CaseError(test.lineno, SHAPE)


def _snippet(steps: list[ast.stmt], actual: ast.expr) -> str:
    """The helpers become local to one function, so that a learner's code cannot replace them."""
    module = ast.parse(f"def _test():\n  import json as _json\n_test()[:{MAX_VALUE + 1}]")
    function = module.body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body += [*steps, *ast.parse(f"return _json.dumps(({ast.unparse(actual)}))").body]
    return ast.unparse(module)


def _as_json(value: ast.expr) -> str:
    try:
        text = json.dumps(ast.literal_eval(value))
    except (ValueError, TypeError):
        kinds = "text, numbers, True, False, None, lists and dictionaries"
        raise CaseError(value.lineno, f"After ==, write out a value made of {kinds}.") from None
    if len(text) > MAX_VALUE:
        raise CaseError(value.lineno, f"This value is over the limit of {MAX_VALUE:,} characters.")
    return text
