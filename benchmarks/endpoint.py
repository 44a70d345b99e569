"""A call through the endpoint, against a direct litellm call to the same instant model.

The endpoint is timed from a real server's client: the key's check, the hop to the worker, the
gateway and every write. Both sides are sent the same calls, in alternating rounds.
"""

import os
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import httpx
import openai
from harness import Server, bare, leanwall

CALLS, ROUNDS = 40, 5
RUN_LENGTHS = (1, 4, 40)
PAGE = "Venue V1 has forty seats, a lift and coffee. " * 45
NAMES = ("search_venues", "get_availability", "get_pricing", "book_venue")
TOOLS = [{"type": "function", "function": {"name": name}} for name in NAMES]


def milliseconds_a_call(complete: Callable[..., Any], run_length: int, model: Server) -> float:
    before, began = model.calls, time.perf_counter()
    for _ in range(CALLS // run_length):
        messages: list[Any] = [{"role": "user", "content": "Book a venue in Molde."}]
        for _ in range(run_length):
            said = complete(messages=messages, tools=TOOLS).choices[0].message
            result = {"role": "tool", "tool_call_id": said.tool_calls[0].id, "content": PAGE}
            messages += [said.model_dump(exclude_none=True), result]
    taken = time.perf_counter() - began
    assert model.calls - before == CALLS
    return taken * 1000 / CALLS


def compare(case: str, server: Server, user: str, model: Server) -> None:
    import litellm

    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.run("key", user).strip())
    ours = partial(client.chat.completions.create, model="default")
    direct = partial(litellm.completion, "openai/instant", api_base=f"{model.url}/v1")
    for length in RUN_LENGTHS:
        rounds = [
            [milliseconds_a_call(complete, length, model) for complete in (ours, direct)]
            for _ in range(1 + ROUNDS)
        ]
        through, straight = map(median, zip(*rounds[1:], strict=True))  # The first warms up.
        print(
            f"{case}, runs of {length:2}: {through:5.1f} ms a call, and {straight:4.1f} ms with "
            f"litellm alone: {through / straight:.2f} ×"
        )


def sign_up(server: Server, username: str) -> None:
    with httpx.Client(base_url=server.url) as client:
        token = {"X-CSRFToken": client.get("/accounts/signup/").cookies["csrftoken"]}
        account = {"username": username, "password1": "a placeholder phrase"}
        client.post("/accounts/signup/", data=account, headers=token)


def main() -> None:
    os.environ.update(OPENAI_API_KEY="none", LITELLM_LOCAL_MODEL_COST_MAP="True")
    with bare("baselines:model") as model:
        variables = {"LEANWALL_MODEL": "openai/instant", "LEANWALL_API_BASE": f"{model.url}/v1"}
        with leanwall(**variables) as server:
            owner = server.signed_in()
            sign_up(server, "student")
            compare("A free model", server, "student", model)
            price = {"name": "openai/instant", "input_price": 0.01, "output_price": 0.01}
            owner.post("/settings/models/", data={"add": "", **price})
            owner.post("/settings/models/", data={"who": "", "outsiders_may_spend": "on"})
            compare("A priced one", server, "student", model)
            work = server.signed_in("student").get("/my-work.json").json()
    each = (1 + ROUNDS) * CALLS
    assert len(work["charges"]) == each * len(RUN_LENGTHS)
    assert len(work["agent_runs"]) == 2 * sum(each // length for length in RUN_LENGTHS)


if __name__ == "__main__":
    main()
