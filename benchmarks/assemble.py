"""Time `assemble` against LangChain's `trim_messages` on the same conversation.

Both must cut the conversation to half its size. `assemble` is handed counts that are already known.
`trim_messages` is timed twice: with its own approximate counter, and with those same counts.
"""

import gc
import time
from collections.abc import Callable
from random import Random
from statistics import median

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    trim_messages,
)
from langchain_core.messages.utils import count_tokens_approximately

from leanwall import Block, Policy, assemble

ROUNDS = 31
WORDS = ("wall", "brick", "agent", "token", "venue", "stairs", "budget", "result", "load", "call")


def conversation(size: int) -> tuple[list[Block], list[BaseMessage]]:
    random = Random(0)

    def text() -> str:
        return " ".join(random.choices(WORDS, k=100))

    blocks = [Block("instruction", "instruction", text()), Block("task", "user", text())]
    messages: list[BaseMessage] = [SystemMessage(blocks[0].text), HumanMessage(blocks[1].text)]
    for n in range(size // 2 - 1):
        call = Block(f"call-{n}", "call", text(), tool="look")
        result = Block(f"result-{n}", "result", text(), tool="look", parent=call.id)
        blocks += (call, result)
        messages += (
            AIMessage(call.text, tool_calls=[{"name": "look", "args": {}, "id": call.id}]),
            ToolMessage(result.text, tool_call_id=call.id),
        )
    return blocks, messages


def timed_calls(size: int) -> dict[str, Callable[[], object]]:
    blocks, messages = conversation(size)
    known = {block.text: len(block.text) // 4 for block in blocks}
    budget = sum(known.values()) // 2
    policy = Policy(budget=budget)

    def count(text: str) -> int:
        return known.get(text) or len(text) // 4

    def count_known(some: list[BaseMessage]) -> int:
        return sum(known[message.content] for message in some)

    def trim(counter: Callable[[list[BaseMessage]], int]) -> object:
        return trim_messages(
            messages, max_tokens=budget, token_counter=counter, include_system=True
        )

    assert 0.99 * budget < assemble(blocks, policy, count=count).tokens <= budget
    return {
        "assemble": lambda: assemble(blocks, policy, count=count),
        "trim_messages, its own approximate counter": lambda: trim(count_tokens_approximately),
        "trim_messages, counts already known": lambda: trim(count_known),
    }


def main() -> None:
    work = {
        (name, size): call for size in (2000, 20_000) for name, call in timed_calls(size).items()
    }
    gc.freeze()  # Otherwise each collection also walks the other calls' inputs.
    times: dict[tuple[str, int], list[float]] = {key: [] for key in work}
    for _ in range(ROUNDS):
        for key, call in work.items():
            began = time.perf_counter()
            call()
            times[key].append(time.perf_counter() - began)
    taken = {key: median(seconds) * 1000 for key, seconds in times.items()}
    for (name, size), ms in taken.items():
        print(f"{size:>6,} blocks {ms:7.1f} ms  {taken['assemble', size] / ms:5.2f}  {name}")
    print("The third column is assemble's time as a multiple of that row's.")
    growth = taken["assemble", 20_000] / taken["assemble", 2000]
    print(f"Ten times the blocks takes {growth:.1f} times as long.")


if __name__ == "__main__":
    main()
