"""Logs of a small agent, with faults planted in them."""

import json

from course.wall.formats.reading import read_log


def words(word, count):
    """A text of exactly `count` tokens, if the word is one token."""
    return " ".join([word] * count)


def tool(name, size=50):
    return {"type": "function", "function": {"name": name, "description": words("does", size)}}


def exchange(number, name, result, arguments=None):
    function = {"name": name, "arguments": json.dumps(arguments or {"n": number})}
    call = {"id": f"c{number}", "type": "function", "function": function}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": result},
    ]


def conversation(steps, tools=(), model="gpt-4o"):
    """Each step is a tool's name, its result and perhaps its arguments. A last reply follows."""
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Fix it."}]
    for number, step in enumerate(steps):
        messages += exchange(number, *step)
    messages.append({"role": "assistant", "content": "Done."})
    return {"model": model, "messages": messages, "tools": list(tools)}


def call_by_call(log, change=lambda number, request: request, usage=lambda number: {}):
    """The same conversation as a proxy logs it. `change` may alter each request."""
    replies = (i for i, message in enumerate(log["messages"]) if message["role"] == "assistant")
    return [
        {
            "request": change(number, log | {"messages": log["messages"][:index]}),
            "response": {"choices": [{"message": log["messages"][index]}], "usage": usage(number)},
        }
        for number, index in enumerate(replies, 1)
    ]


def transcript_of(log):
    return read_log(json.dumps(log).encode(), "log").transcripts[0]


DROWNED = conversation(
    [
        ("read", words("rain", 3000), {"path": "a"}),
        ("grep", words("snow", 400)),
        ("read", words("rain", 3000), {"path": "a"}),
        *(("grep", f"Match {n}.") for n in range(6)),
    ],
    [tool("read"), tool("grep"), tool("deploy", 700), tool("email", 300)],
)
