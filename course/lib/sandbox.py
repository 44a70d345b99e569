"""Running untrusted Python in pydantic-monty. This is the only module that imports it.

The code runs in Monty's own processes, with no files, network or environment, and with limits on
time, memory and output. Its clock stands still and its random numbers are seeded, so the same
code and arguments always give the same result.
"""

import atexit
import builtins
import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from course.lib.errors import BadInputError

if TYPE_CHECKING:
    from pydantic_monty import Monty, MontyError, MontySession

SECONDS = 1.0
MEGABYTES = 64
MAX_CODE = 20_000
"""In characters, as are the two below."""
MAX_OUTPUT = 20_000
MAX_RESULT = 2_000_000
MAX_PROCESSES = 16
HUNG_AFTER_SECONDS = 30
CLOCK = datetime(2026, 1, 1)
LEARNERS_FILE = "<python-input-0>"
"""Monty names each snippet of a session by its position, and the learner's code comes first."""

Limit = Literal["", "time", "memory", "output"]
LIMITS: dict[Limit, str] = {
    "time": f"It ran past the time limit of {SECONDS:g} s. Look for a loop that never ends.",
    "memory": f"It went over the memory limit of {MEGABYTES} MB.",
    "output": f"It printed more than the output limit of {MAX_OUTPUT:,} characters.",
}
PART_OF_PYTHON = "The sandbox runs only part of Python"

_pool: "Monty | None" = None
_starting = threading.Lock()


class CodeError(BadInputError):
    """Untrusted code failed. The message names the line of that code, or the limit it passed."""

    kind = "code"

    def __init__(self, what: str, problem: str, line: int | None = None, limit: Limit = "") -> None:
        super().__init__(f"{what}{f', line {line}' if line else ''}: {problem}")
        self.problem, self.line, self.limit = problem, line, limit


class Program:
    """One sandbox: a learner's code is loaded first, and trusted snippets then call it."""

    def __init__(self, session: "MontySession", what: str) -> None:
        self._session, self._what = session, what
        self._lines = 0
        self.printed = ""

    def load(self, code: str) -> None:
        """Run the learner's code. It must come before any other snippet."""
        if len(code) > MAX_CODE:
            raise CodeError(self._what, f"It is over the limit of {MAX_CODE:,} characters.")
        self._lines = len(code.rstrip().split("\n"))
        self.run(code + "\nNone")  # Its own last expression would be sent back, however large.

    def run(self, snippet: str, **inputs: object) -> Any:
        """Run a snippet and return its last expression. After a limit, start a new Program."""
        from pydantic_monty import CollectString, MontyError

        room = MAX_OUTPUT - len(self.printed)
        output = CollectString(max(room, 1))
        try:
            return self._session.feed_run(snippet, inputs=inputs, print_callback=output)
        except MontyError as error:
            raise _explained(error, self._what, room, self._lines) from error
        finally:
            self.printed += output.output

    def call(self, function: str, *arguments: object) -> Any:
        """Call a function. The result travels as JSON, made within the sandbox's memory limit."""
        snippet = f"import json as _json\n_json.dumps({function}(*_arguments))[:{MAX_RESULT + 1}]"
        try:
            result = self.run(snippet, _arguments=list(arguments))
        except CodeError as error:
            raise _explained_call(error, self._what, function) from error
        if len(result) > MAX_RESULT:
            raise CodeError(self._what, f"{function} returned over {MAX_RESULT:,} characters.")
        return json.loads(result)


@contextmanager
def sandbox(what: str) -> Iterator[Program]:
    """Open an empty sandbox. `what` names the code in errors, as in "The policy"."""
    checkout = _started_pool().checkout(
        limits={"max_feed_duration_secs": SECONDS, "max_memory": MEGABYTES * 1_000_000},
        os_policy={"datetime": CLOCK, "sleep": "zero", "random_start": {"seed": 0}},
    )
    with checkout as session:
        yield Program(session, what)


def call(what: str, code: str, function: str, *arguments: object) -> Any:
    """Load the code in a new sandbox, and call one of its functions with JSON arguments."""
    return json.loads(_call(what, code, function, json.dumps(arguments)))


@lru_cache(maxsize=32)  # A run is checked before it starts, and then makes the same calls.
def _call(what: str, code: str, function: str, arguments: str) -> str:
    with sandbox(what) as program:
        program.load(code)
        return json.dumps(program.call(function, *json.loads(arguments)))


def _started_pool() -> "Monty":
    global _pool
    from pydantic_monty import Monty

    with _starting:
        if _pool is None:
            # By the CPU's clock, good code does not run out of time on a busy machine.
            _pool = Monty(
                max_processes=MAX_PROCESSES,
                request_timeout=HUNG_AFTER_SECONDS,
                execution_clock="cpu" if sys.platform == "linux" else "wall",
            ).__enter__()
            atexit.register(_pool.__exit__)
        return _pool


def _explained(error: "MontyError", what: str, output_room: int, lines: int) -> CodeError:
    from pydantic_monty import MontyCrashedError, MontyRuntimeError, MontySyntaxError

    if isinstance(error, MontyCrashedError):
        limit: Limit = "time" if error.timed_out else "memory"
        return CodeError(what, LIMITS[limit], limit=limit)
    frames = error.traceback() if isinstance(error, MontyRuntimeError | MontySyntaxError) else []
    line = next((f.line for f in reversed(frames) if f.filename == LEARNERS_FILE), None)
    line = line and min(line, lines)  # An unfinished statement is reported past the code's end.
    cause = error.exception()
    if limit := _limit_in(cause, output_room):
        return CodeError(what, LIMITS[limit], line, limit)
    problem = f"{type(cause).__name__}: {str(cause)[:500]}".removesuffix(": ")
    return CodeError(what, f"{problem}. {_what_is_lacking(cause)}".strip(), line)


def _limit_in(cause: BaseException, output_room: int) -> Limit:
    if isinstance(cause, TimeoutError) and "time limit exceeded" in str(cause):
        return "time"
    if isinstance(cause, MemoryError):  # Monty reports a full output buffer as one too.
        return "output" if str(cause).endswith(f"> {max(output_room, 1)} bytes") else "memory"
    return ""


def _what_is_lacking(cause: BaseException) -> str:
    """Say so if the code may be good Python that only the sandbox cannot run."""
    message = str(cause)
    if isinstance(cause, PermissionError) or "not supported in this environment" in message:
        return "The sandbox has no files, network or environment."
    if isinstance(cause, ImportError) or "monty" in message.lower():
        return f"{PART_OF_PYTHON}, and lacks this."
    names = message.split("'")[1::2]
    if isinstance(cause, NameError) and names and hasattr(builtins, names[0]):
        return f"{PART_OF_PYTHON}, and lacks this."
    if isinstance(cause, AttributeError) and len(names) == 2:
        is_module = names[0] in sys.stdlib_module_names
        if is_module or hasattr(getattr(builtins, names[0], None), names[1]):
            return f"{PART_OF_PYTHON}, and may lack this."
    return ""


def _explained_call(error: CodeError, what: str, function: str) -> CodeError:
    """Reword a failure of our own snippet, which has no line in the learner's code."""
    if error.line or error.limit:
        return error
    if error.problem.startswith("NameError"):
        return CodeError(what, f"It must define a function called {function}.")
    if "JSON serializable" in error.problem:
        kinds = "text, numbers, lists and dictionaries"
        return CodeError(what, f"{function} may return only {kinds}. {error.problem}")
    return error
