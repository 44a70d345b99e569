"""One agent's run, written as each format's own program would write it."""

import json
from dataclasses import dataclass
from itertools import count
from random import Random

from course.wall.formats.reading import read_log


@dataclass(frozen=True)
class Use:
    id: str
    tool: str
    arguments: dict
    output: str


@dataclass(frozen=True)
class Step:
    prompt: str
    """What the person said before this call, if anything."""
    words: str
    uses: tuple[Use, ...]


def random_run(seed, steps, filler=lambda random: ""):
    """Return steps in which every text is unique, and ends in a mark."""
    random, numbers = Random(seed), count()

    def text():
        return f"{filler(random)}mark{next(numbers)}end"

    run = []
    for _ in range(steps):
        uses = tuple(
            Use(f"c{next(numbers)}", random.choice(["read", "run"]), {"path": text()}, text())
            for _ in range(random.choice([0, 1, 1, 2]))
        )
        run.append(Step("" if run and run[-1].uses else text(), text(), uses))
    return [*run, Step("" if run[-1].uses else text(), text(), ())]


def texts_of(run):
    uses = [use for step in run for use in step.uses]
    said = (text for step in run for text in (step.prompt, step.words) if text)
    return [*said, *(use.output for use in uses), *(use.arguments["path"] for use in uses)]


def read(value):
    return read_log(value if isinstance(value, bytes) else json.dumps(value).encode(), "log")


def as_lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def wall_texts(transcript):
    return [[p.text for p in iteration.wall.placements] for iteration in transcript.iterations]


def kinds_skipped(log):
    return {each.what: each.count for each in log.skipped}


def _flat(run, prompt, reply, results):
    return [
        entry
        for step in run
        for entry in (
            *([prompt(step.prompt)] if step.prompt else []),
            *reply(step),
            *(results(step.uses) if step.uses else []),
        )
    ]


def _user(text):
    return {"role": "user", "content": text}


def _text(text, type="text"):
    return {"type": type, "text": text}


def _chat_reply(step):
    functions = [(u.id, {"name": u.tool, "arguments": json.dumps(u.arguments)}) for u in step.uses]
    calls = [{"id": id, "type": "function", "function": function} for id, function in functions]
    return {"role": "assistant", "content": [_text(step.words)], "tool_calls": calls}


def chat(run):
    def results(uses):
        return [{"role": "tool", "tool_call_id": u.id, "content": [_text(u.output)]} for u in uses]

    return _flat(run, _user, lambda step: [_chat_reply(step)], results)


def responses(run):
    def reply(step):
        yield {
            "type": "message",
            "role": "assistant",
            "content": [_text(step.words, "output_text")],
        }
        for u in step.uses:
            call = {"call_id": u.id, "name": u.tool, "arguments": json.dumps(u.arguments)}
            yield {"type": "function_call", **call}

    def results(uses):
        return [{"type": "function_call_output", "call_id": u.id, "output": u.output} for u in uses]

    return _flat(run, lambda text: {"type": "message", **_user(text)}, reply, results)


def _in_parts(run, key, roles, words, call, result):
    def reply(step):
        return [{"role": roles[0], key: [words(step.words), *map(call, step.uses)]}]

    def results(uses):
        return [{"role": roles[1], key: list(map(result, uses))}]

    return _flat(run, lambda text: {"role": "user", key: [words(text)]}, reply, results)


def anthropic(run):
    return _in_parts(
        run, "content", ("assistant", "user"), _text,
        lambda u: {"type": "tool_use", "id": u.id, "name": u.tool, "input": u.arguments},
        lambda u: {"type": "tool_result", "tool_use_id": u.id, "content": [_text(u.output)]},
    )  # fmt: skip


def bedrock(run):
    return _in_parts(
        run, "content", ("assistant", "user"), lambda text: {"text": text},
        lambda u: {"toolUse": {"toolUseId": u.id, "name": u.tool, "input": u.arguments}},
        lambda u: {"toolResult": {"toolUseId": u.id, "content": [{"text": u.output}]}},
    )  # fmt: skip


def _function_response(use):
    return {"functionResponse": {"name": use.tool, "response": {"output": use.output}}}


def gemini(run):
    return _in_parts(
        run, "parts", ("model", "user"), lambda text: {"text": text},
        lambda u: {"functionCall": {"name": u.tool, "args": u.arguments}}, _function_response,
    )  # fmt: skip


def ai_sdk(run):
    def part(kind, use, **fields):
        return {"type": kind, "toolCallId": use.id, "toolName": use.tool, **fields}

    return _in_parts(
        run, "content", ("assistant", "tool"), _text,
        lambda u: part("tool-call", u, input=u.arguments),
        lambda u: part("tool-result", u, output={"type": "text", "value": u.output}),
    )  # fmt: skip


def otel_messages(run):
    return _in_parts(
        run, "parts", ("assistant", "tool"), lambda text: {"type": "text", "content": text},
        lambda u: {"type": "tool_call", "id": u.id, "name": u.tool, "arguments": u.arguments},
        lambda u: {"type": "tool_call_response", "id": u.id, "response": u.output},
    )  # fmt: skip


def pydantic_ai(run):
    def named(use, kind):
        return {"part_kind": kind, "tool_name": use.tool, "tool_call_id": use.id}

    def reply(step):
        calls = (named(use, "tool-call") | {"args": use.arguments} for use in step.uses)
        return [
            {"kind": "response", "parts": [{"part_kind": "text", "content": step.words}, *calls]}
        ]

    def request(*parts):
        return {"kind": "request", "parts": list(parts)}

    return _flat(
        run,
        lambda text: request({"part_kind": "user-prompt", "content": text}),
        reply,
        lambda uses: [request(*(named(u, "tool-return") | {"content": u.output} for u in uses))],
    )


def langchain(run):
    def reply(step):
        calls = [{"name": u.tool, "args": u.arguments, "id": u.id} for u in step.uses]
        return [{"type": "ai", "content": [_text(step.words)], "tool_calls": calls}]

    def results(uses):
        return [{"type": "tool", "tool_call_id": u.id, "content": u.output} for u in uses]

    return [
        {
            "values": {
                "messages": _flat(run, lambda t: {"type": "human", "content": t}, reply, results)
            }
        }
    ]


def sharegpt(run):
    def reply(step):
        calls = (json.dumps({"name": u.tool, "arguments": u.arguments}) for u in step.uses)
        tags = "".join(f"\n<tool_call>\n{call}\n</tool_call>" for call in calls)
        return [{"from": "gpt", "value": step.words + tags}]

    def results(uses):
        return [{"from": "tool", "value": use.output} for use in uses]

    return [{"conversations": _flat(run, lambda t: {"from": "human", "value": t}, reply, results)}]


def claude_code(run):
    records = []
    for number, message in enumerate(anthropic(run)):
        named = {"id": f"m{number}"} if message["role"] == "assistant" else {}
        for part in message["content"]:
            place = {"uuid": f"u{len(records) + 1}", "parentUuid": f"u{len(records)}"}
            line = message | named | {"content": [part]}
            records.append({"type": message["role"], "message": line, **place})
    return records


def codex(run):
    items = ({"type": "response_item", "payload": item} for item in responses(run))
    return [{"type": "session_meta", "payload": {"id": "s"}}, *items]


def gemini_cli(run):
    def reply(step):
        calls = [
            {"id": u.id, "name": u.tool, "args": u.arguments, "result": [_function_response(u)]}
            for u in step.uses
        ]
        return [{"type": "gemini", "content": step.words, "toolCalls": calls}]

    said = _flat(
        run, lambda text: {"type": "user", "content": [{"text": text}]}, reply, lambda _: []
    )
    return [
        {"sessionId": "s", "projectHash": "p"},
        *(m | {"id": f"m{n}"} for n, m in enumerate(said)),
    ]


def atif(run):
    def reply(step):
        calls = [
            {"tool_call_id": u.id, "function_name": u.tool, "arguments": u.arguments}
            for u in step.uses
        ]
        results = [{"source_call_id": u.id, "content": u.output} for u in step.uses]
        outcome = {"tool_calls": calls, "observation": {"results": results}}
        return [{"source": "agent", "message": [_text(step.words)], **outcome}]

    steps = _flat(run, lambda text: {"source": "user", "message": text}, reply, lambda _: [])
    return [{"schema_version": "ATIF-v1.7", "steps": steps}]


def openhands(run):
    def prompt(text):
        return {"source": "user", "action": "message", "args": {"content": text}}

    def reply(step):
        if not step.uses:
            return [prompt(step.words) | {"source": "agent"}]
        response = {"id": step.uses[0].id, "choices": [{"message": _chat_reply(step)}]}
        return [
            {"source": "agent", "action": "run", "tool_call_metadata": {"model_response": response}}
        ]

    def results(uses):
        for use in uses:
            tie = {"tool_call_metadata": {"tool_call_id": use.id}}
            yield {"source": "agent", "observation": "run", "content": use.output, **tie}

    return [event | {"id": id} for id, event in enumerate(_flat(run, prompt, reply, results))]


def openhands_sdk(run):
    def message(text, role="user", source="user"):
        said = {"role": role, "content": [_text(text)]}
        return {"kind": "MessageEvent", "source": source, "llm_message": said}

    def reply(step):
        if not step.uses:
            yield message(step.words, "assistant", "agent")
        for use in step.uses:
            call = {"id": use.id, "name": use.tool, "arguments": json.dumps(use.arguments)}
            thought = [_text(step.words)] if use is step.uses[0] else []
            own = {"thought": thought, "tool_call": call, "llm_response_id": step.uses[0].id}
            yield {"kind": "ActionEvent", "source": "agent", **own}

    def results(uses):
        for use in uses:
            own = {"tool_call_id": use.id, "observation": {"content": [_text(use.output)]}}
            yield {"kind": "ObservationEvent", "source": "environment", **own}

    return [event | {"id": f"e{n}"} for n, event in enumerate(_flat(run, message, reply, results))]


def _calls(messages):
    """Pair each reply with all that came before it."""
    return [(messages[:n], each) for n, each in enumerate(messages) if each["role"] == "assistant"]


def call_lines(run):
    return [
        {"request": {"model": "m", "messages": wall}, "response": {"choices": [{"message": reply}]}}
        for wall, reply in _calls(chat(run))
    ]


def inspect_log(run):
    messages = chat(run)
    events = [
        {"event": "model", "input_refs": [[0, n]], "output": {"choices": [{"message": each}]}}
        for n, each in enumerate(messages)
        if each["role"] == "assistant"
    ]
    sample = {"id": 1, "epoch": 1, "messages": messages, "events": events}
    return [{"eval": {"task": "t"}, "samples": [sample | {"events_data": {"messages": messages}}]}]


def span(id, operation, parent="", trace="t", **attributes):
    """Return a span in OTLP's JSON. Its id is also its time, and `__` in a name is a dot."""
    named = {name.replace("__", "."): value for name, value in attributes.items()}
    values = {k: v if isinstance(v, str) else json.dumps(v) for k, v in named.items()}
    pairs = [
        {"key": key, "value": {"intValue" if value.isdigit() else "stringValue": value}}
        for key, value in ({"gen_ai.operation.name": operation} | values).items()
        if value
    ]
    place = {"traceId": trace, "spanId": str(id), "parentSpanId": str(parent)}
    return {**place, "startTimeUnixNano": str(id), "attributes": pairs}


def otlp(run):
    spans = [
        span(n, "chat", 0, gen_ai__input__messages=wall, gen_ai__output__messages=[reply])
        for n, (wall, reply) in enumerate(_calls(otel_messages(run)), 1)
    ]
    return [{"resourceSpans": [{"scopeSpans": [{"spans": spans[::-1]}]}]}]


def swe_agent(run):
    steps = [{"query": wall} for wall, _ in _calls(chat(run))]
    return [{"history": chat(run), "trajectory": steps}]


WRITERS = {
    chat: "openai-chat",
    responses: "openai-responses",
    anthropic: "anthropic",
    bedrock: "bedrock",
    gemini: "gemini",
    ai_sdk: "ai-sdk",
    otel_messages: "otel-messages",
    pydantic_ai: "pydantic-ai",
    langchain: "langchain",
    sharegpt: "sharegpt",
    claude_code: "claude-code",
    codex: "codex",
    gemini_cli: "gemini-cli",
    atif: "atif",
    openhands: "openhands",
    openhands_sdk: "openhands",
    call_lines: "openai-chat",
    inspect_log: "inspect",
    otlp: "otel-spans",
    swe_agent: "swe-agent",
}
"""Each writer returns a file's records, and is listed with the name of its format."""
