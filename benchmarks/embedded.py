"""Time the embedded model through the gateway and directly, and measure its prompt cache."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from statistics import median
from typing import Any

import xllamacpp

from course.agent import gateway, loop
from course.agent.embedded.weights import WINDOW
from course.agent.models import Model
from course.agent.state import Arm, Setup
from course.scenarios import scenario_named
from course.wall.transcript import Reply
from course.wall.wire import Request

MODEL, ROUNDS = Model("embedded"), 3


def start_runtime() -> Any:
    """Start llama.cpp in this process, with its own defaults except for the window."""
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel = str(MODEL.file), WINDOW, 1
    params.verbosity = 0
    return xllamacpp.Server(params)


def compare_speed() -> None:
    runtime, parameters = start_runtime(), {"temperature": 0, "max_tokens": 40}
    rates: dict[str, list[float]] = {"gateway": [], "direct": []}
    for number in range(1 + ROUNDS):
        # Each prompt starts differently, so that neither cache helps.
        text = (
            f"{number}. {'The hall has forty seats and a lift. ' * 20 * bool(number)}Tell a story."
        )
        messages = [{"role": "user", "content": text}]
        for name, samples in rates.items():
            began = time.perf_counter()
            if name == "gateway":
                reply = gateway.complete(MODEL, Request(messages, [], parameters)).raw
            else:
                reply = runtime.handle_chat_completions({"messages": messages, **parameters})
            samples.append(reply["usage"]["total_tokens"] / (time.perf_counter() - began))
    ours, theirs = (median(samples[1:]) for samples in rates.values())
    print(f"Tokens a second: gateway {ours:.1f}, direct {theirs:.1f}, ratio {ours / theirs:.2f}")


def replies_of(seed: int) -> list[Reply]:
    venue = scenario_named("venue")
    setup = Setup(venue, Arm.parse(venue, "crowded"), seed, {"pages": 3}, MODEL)
    *_, state = loop.run(loop.start(setup), lambda request: gateway.complete(MODEL, request))
    return [iteration.reply for iteration in state.transcript.iterations if iteration.reply]


def measure_rereading() -> None:
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(replies_of, (1, 2)))
    usage = [[reply.raw["usage"] for reply in run] for run in runs]
    walls = [[0, *(u["prompt_tokens"] for u in run)] for run in usage]
    new = sum(after - before for run in walls for before, after in pairwise(run))
    cached = sum(u["prompt_tokens_details"]["cached_tokens"] for run in usage for u in run)
    read = sum(map(sum, walls)) - cached
    print(
        f"Two runs side by side read {read:,} tokens for {new:,} new ones, ratio {read / new:.2f}"
    )


if __name__ == "__main__":
    compare_speed()
    measure_rereading()
