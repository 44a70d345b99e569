"""One agent iteration against an instant model: in a trial, and in three other agent loops.

Every loop makes the same four calls a run, with the same tool results. Ours is timed through a
real server and worker, from starting the trial to its last verdict, with every write.
"""

import json
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial, wraps
from statistics import median
from typing import Any

from harness import bare, leanwall, run_trial

RUNS, CALLS, ROUNDS = 40, 4, 3
TASK = "Book a venue in Molde."
PAGE = "Venue V1 has forty seats, a lift and coffee. " * 45
Loop = Callable[[], object]


def search_venues(city: str, capacity: int) -> str:
    """Search for venues.

    Args:
        city: Where.
        capacity: How many seats.
    """
    return PAGE


def get_availability() -> str:
    """Say when each venue is free."""
    return PAGE


def get_pricing() -> str:
    """Say what each venue costs."""
    return PAGE


def book_venue(venue: str, date: str) -> str:
    """Book one.

    Args:
        venue: Which.
        date: When.
    """
    return "Booked."


TOOLS: list[Any] = [search_venues, get_availability, get_pricing, book_venue]


def with_litellm(base: str) -> Loop:
    import litellm

    by_name = {tool.__name__: tool for tool in TOOLS}
    tools = [{"type": "function", "function": {"name": name}} for name in by_name]

    def run() -> None:
        messages: list[Any] = [{"role": "user", "content": TASK}]
        for _ in range(CALLS):
            said = litellm.completion("openai/instant", messages, tools=tools, api_base=base)
            (call,) = said.choices[0].message.tool_calls
            result = by_name[call.function.name](**json.loads(call.function.arguments))
            answer = {"role": "tool", "tool_call_id": call.id, "content": result}
            messages += [said.choices[0].message.model_dump(), answer]

    return lambda: [run() for _ in range(RUNS)]


def with_smolagents(base: str) -> Loop:
    from smolagents import LiteLLMModel, ToolCallingAgent, tool

    model, tools = LiteLLMModel("openai/instant", api_base=base), list(map(tool, TOOLS))
    agent = ToolCallingAgent(tools, model, verbosity_level=-1)

    def run() -> None:
        for _ in agent.run(TASK, stream=True):
            if len(agent.memory.steps) > CALLS:  # The task is a step too.
                break

    return lambda: [run() for _ in range(RUNS)]


def with_inspect(base: str) -> Loop:
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef

    def awaitable(tool: Any) -> ToolDef:
        @wraps(tool)
        async def call(**arguments: Any) -> str:
            return str(tool(**arguments))

        return ToolDef(call, name=tool.__name__)

    def run() -> None:
        solver = [use_tools([awaitable(tool) for tool in TOOLS]), generate()]
        task = inspect_ai.Task(
            [Sample(TASK) for _ in range(RUNS)], solver=solver, message_limit=1 + 2 * CALLS
        )
        with tempfile.TemporaryDirectory() as logs:
            model = "openai-api/openai/instant"
            (log,) = inspect_ai.eval(task, model, base, log_dir=logs, display="none")
            assert log.status == "success", log.error

    return run


def main() -> None:
    offline = {"OPENAI_API_KEY": "none", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    os.environ.update(offline)
    with bare("baselines:model") as model:
        base = f"{model.url}/v1"
        with leanwall(LEANWALL_MODEL="openai/instant", LEANWALL_API_BASE=base) as server:
            loops = {
                "Leanwall": partial(run_trial, server.signed_in(), RUNS),
                "Inspect AI": with_inspect(base),
                "smolagents": with_smolagents(base),
                "bare litellm": with_litellm(base),
            }
            times: dict[str, list[float]] = {name: [] for name in loops}
            for _ in range(1 + ROUNDS):
                for name, loop in loops.items():
                    before, began = model.calls, time.perf_counter()
                    loop()
                    times[name].append((time.perf_counter() - began) * 1000 / (RUNS * CALLS))
                    assert model.calls - before == RUNS * CALLS, (name, model.calls - before)
    taken = {name: median(rounds[1:]) for name, rounds in times.items()}  # The first warms up.
    for name, ms in taken.items():
        print(
            f"{name:>12} {ms:5.1f} ms an iteration; Leanwall takes {taken['Leanwall'] / ms:.2f} ×"
        )


if __name__ == "__main__":
    main()
