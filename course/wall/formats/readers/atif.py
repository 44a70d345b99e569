"""Harbor's Agent Trajectory Interchange Format. An agent's step is a call, with its results."""

from collections.abc import Iterator
from typing import Any

from course.wall.formats import content
from course.wall.formats.builder import Builder
from course.wall.formats.messages.dialects import read_messages
from course.wall.formats.parts import NOT_SENT, UNKNOWN, Message, parts_of, with_usage
from course.wall.formats.records import each_recognised
from course.wall.formats.tools import read_tools
from course.wall.formats.usage import reported
from course.wall.formats.values import get, get_count, get_list, get_text
from course.wall.wire import Json

ROLES = {"system": "system", "user": "user", "agent": "assistant"}
SUBAGENTS = "subagent_trajectory_ref"
ELSEWHERE = "it is in another file, which can be opened by itself"


def recognise(records: list[Any]) -> str:
    return "atif" if any(map(_is_trajectory, records)) else ""


def read(records: list[Any]) -> Iterator[Builder]:
    return each_recognised(records, _is_trajectory, _trajectory)


def _is_trajectory(record: Any) -> bool:
    return get_text(record, "schema_version").startswith("ATIF-v")


def _trajectory(record: Any, subagent: str = "") -> Iterator[Builder]:
    log = Builder(model=get_text(record, "agent.model_name"), subagent=subagent)
    tools = read_tools(get(record, "agent.tool_definitions"))
    for step in get_list(record, "steps"):
        if get(step, "source") != "system":
            log.add_parts(*tools)
            tools = []
        _read_step(step, log)
    if get(record, "continued_trajectory_ref"):
        log.skip("the run's continuation", ELSEWHERE)
    yield log
    for inner in get_list(record, "subagent_trajectories"):
        yield from _trajectory(inner, get_text(inner, "agent.name") or "unnamed")


def _read_step(step: Any, log: Builder) -> None:
    source, results = get_text(step, "source"), get_list(step, "observation.results")
    for result in results:
        if any(get(each, "trajectory_path") for each in get_list(result, SUBAGENTS)):
            log.skip("sub-agent's trajectory", ELSEWHERE)
        elif get(result, "content", "source_call_id", SUBAGENTS) is None:
            log.skip("result with no content", UNKNOWN)
    if source not in ROLES:
        log.skip(f"{source or 'unnamed'} step", UNKNOWN)
    elif get(step, "extra.context_management.boundary") == "replace":
        log.compact()
        log.skip("note of a compaction", NOT_SENT)
        log.add_parts(*(content.summary(c) for each in results if (c := get(each, "content"))))
    elif get(step, "is_copied_context") or get_count(step, "llm_call_count") == 0:
        log.add_parts(*parts_of(_messages(step, results)))
    else:
        log.add(*_messages(step, results))
        if (merged := (get_count(step, "llm_call_count") or 1) - 1) > 0:
            log.skip("model call", "its step stands for several, and counts as one", merged)


def _messages(step: Json, results: list[Any]) -> list[Message]:
    calls = [
        {"id": get(c, "tool_call_id"), "name": get(c, "function_name"), "args": get(c, "arguments")}
        for c in get_list(step, "tool_calls")
    ]
    message = {
        "role": ROLES[step["source"]],
        "content": step.get("message"),
        "reasoning_content": step.get("reasoning_content"),
        "tool_calls": calls,
    }
    answers = (
        {"role": "tool", "tool_call_id": get(each, "source_call_id"), "content": output}
        for each in results
        if (output := get(each, "content")) is not None
    )
    usage = reported(step.get("metrics"), get_text(step, "model_name"))
    return with_usage(read_messages([message, *answers]), usage)
