"""One tiny tool call, through the same loop and gateway as a run, to see what works."""

from course.agent import gateway, loop
from course.agent.models import Model
from course.agent.scenario import Agent, Scenario, Tool
from course.agent.state import Arm, Setup
from course.lib.errors import LeanwallError
from course.lib.wording import dollars
from course.wall.transcript import Verdict

PING = Tool("ping", "Send a ping.", {"word": {"type": "string"}}, lambda world, word: "Sent.")
SCENARIO = Scenario(
    name="probe",
    title="Send a ping",
    make_world=lambda random, dials: {},
    task=lambda world: 'Call ping with the word "hello".',
    formulations={"default": (Agent("agent", "You use tools.", (PING,)),)},
    check=lambda world, blocks: Verdict("failed", "No ping was sent."),
)


def probe(model: Model) -> str:
    """Return a sentence on what worked, or raise an error that says what did not."""
    state = loop.start(Setup(SCENARIO, Arm.parse(SCENARIO, "lean"), 1, {}, model))
    reply = gateway.complete(model, loop.prepare(state))
    answered = f"{reply.model or model.title} answered in {reply.seconds:.1f} s"
    results = [block for block in loop.advance(state, reply).blocks if block.kind == "result"]
    if not results:
        raise LeanwallError(f"{answered}, but called no tool. Choose a model that takes tools.")
    if results[0].status:
        raise LeanwallError(f"{answered}, but its tool call was unusable. {results[0].text}")
    if reply.prompt_tokens is None:
        return f"{answered} with a sound tool call, but no usage, so its cost is unknown."
    used = f"{reply.prompt_tokens:,} tokens read and {reply.completion_tokens:,} written"
    return f"{answered} with a sound tool call. It reported {used}. Cost: {dollars(reply.cost)}."
