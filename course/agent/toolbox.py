"""An agent's tools: putting them on the wall, checking a call, and running it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from course.agent.scenario import Agent, Result, Tool, ToolError, World
from course.agent.state import Setup, State
from course.errors import unknown
from course.wall.blocks import Block
from course.wall.transcript import Call
from course.wall.wire import Json, Protocol

MALFORMED = "Error: malformed call. "

RECALL = Tool(
    "recall",
    "Read a masked result again.",
    {"id": {"type": "string", "description": "The id shown in its place."}},
    run=lambda world, id: "",  # Bound to the run's own blocks by `_recall`.
)


class MalformedCallError(ToolError):
    pass


def instruction_id(agent: Agent) -> str:
    return f"instruction:{agent.name}"


def definition_id(agent: Agent, tool: Tool) -> str:
    return f"{agent.name}:{tool.name}"


def equip(agents: Sequence[Agent], setup: Setup) -> Iterator[Block]:
    for agent in agents:
        yield Block(
            instruction_id(agent),
            "instruction",
            agent.instruction,
            title="Instruction",
            agent=agent.name,
        )
        for tool in (*agent.tools, *([RECALL] if _may_recall(agent, setup) else [])):
            yield Block(
                definition_id(agent, tool),
                "tool",
                _definition(tool, setup.model.protocol),
                title=f"Tool {tool.name}",
                tool=tool.name,
                agent=agent.name,
            )


def refit(state: State, setup: Setup) -> tuple[Block, ...]:
    """The same blocks for a model that speaks another protocol, or a policy with other tools."""
    definitions = [block for block in equip(state.agents, setup) if block.kind == "tool"]

    def rewritten(call: Block) -> Block:
        written = json.loads(call.text)
        arguments = written["arguments"] if state.setup.model.protocol == "constrained" else written
        return replace(call, text=_call_text(call.tool, arguments, setup.model.protocol))

    others = (rewritten(b) if b.kind == "call" else b for b in state.blocks if b.kind != "tool")
    return (*definitions, *others)


def tools_of(state: State) -> list[Tool]:
    extra = [_recall(state)] if _may_recall(state.agent, state.setup) else []
    return [*state.agent.tools, *extra]


def applicable(state: State) -> list[Tool]:
    return [tool for tool in tools_of(state) if tool.applies(state.world)]


def execute(
    state: State, world: World, calls: Sequence[Call], number: int
) -> tuple[list[Block], list[Block]]:
    """Run the calls on `world`. Returns their blocks, and their results' blocks."""
    tools = {tool.name: tool for tool in tools_of(state)}
    made, results = [], []
    for position, call in enumerate(calls):
        suffix = f"{number}.{position + 1}" if len(calls) > 1 else str(number)
        arguments: Json = {}
        try:
            arguments = _parse(call)
            result = _run(tools, call.tool, arguments, world)
        except MalformedCallError as fault:
            result = Result(f"{MALFORMED}{fault}")
        except ToolError as refusal:
            result = Result(f"Error: {refusal}")
        block = _call_block(f"call-{suffix}", call, arguments, state)
        made.append(block)
        results.append(
            Block(
                f"result-{suffix}",
                "result",
                result.text,
                title=f"Result of {call.tool or 'a malformed call'}",
                brief=result.brief,
                parent=block.id,
                tool=call.tool,
                agent=block.agent,
            )
        )
    return made, results


def malformed(blocks: Sequence[Block]) -> list[str]:
    results = (block.text for block in blocks if block.kind == "result")
    return [text.removeprefix(MALFORMED) for text in results if text.startswith(MALFORMED)]


def most_repeated(blocks: Sequence[Block]) -> int:
    return max(Counter(b.title for b in blocks if b.kind == "call").values(), default=0)


def _may_recall(agent: Agent, setup: Setup) -> bool:
    return bool(agent.tools) and setup.arm.policy.offers_recall


def _recall(state: State) -> Tool:
    own = (b for b in state.blocks if b.kind == "result" and b.agent == state.agent.name)
    results = {block.id: block for block in own}

    def run(world: World, id: str) -> str:
        if id not in results:
            raise ToolError(unknown("id", id, results))
        return results[id].text

    return replace(
        RECALL, run=run, applies=lambda _: bool(results), choices=lambda _: {"id": list(results)}
    )


def _definition(tool: Tool, protocol: Protocol) -> str:
    if protocol == "constrained":
        return f"{tool.name}({', '.join(tool.parameters)}): {tool.description}"
    definition = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return json.dumps(definition, ensure_ascii=False)


def _parse(call: Call) -> Json:
    try:
        arguments = json.loads(call.arguments or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not isinstance(arguments, dict):
        raise MalformedCallError(
            f"The arguments must be one JSON object, and these are not: {call.arguments[:200]}"
        )
    return arguments


def _run(tools: dict[str, Tool], name: str, arguments: Json, world: World) -> Result:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    if name not in tools:
        raise MalformedCallError(unknown("tool", name, tools))
    tool = tools[name]
    if fault := best_match(Draft202012Validator(tool.schema).iter_errors(arguments)):
        field = ".".join(str(step) for step in fault.absolute_path) or name
        raise MalformedCallError(f"{field}: {fault.message[:200]}.")
    result = tool.run(world, **arguments)
    return Result(result) if isinstance(result, str) else result


def _call_text(tool: str, arguments: Json, protocol: Protocol) -> str:
    on_wall = {"tool": tool, "arguments": arguments} if protocol == "constrained" else arguments
    return json.dumps(on_wall, ensure_ascii=False)


def _call_block(block_id: str, call: Call, arguments: Json, state: State) -> Block:
    """Unreadable arguments go back on the wall as none, since providers refuse broken JSON."""
    written = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return Block(
        block_id,
        "call",
        _call_text(call.tool, arguments, state.setup.model.protocol),
        title=f"{call.tool}({', '.join(written)})",
        tool=call.tool,
        call_id=call.id,
        agent=state.agent.name,
    )
