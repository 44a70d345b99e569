"""Why a run ends before its world says that it is finished.

If the agent stops it, the world still gives a verdict. If an owner's cap does, that is an error.
"""

from collections import Counter
from dataclasses import dataclass

from course.agent.state import State
from course.wall.transcript import Reply, Verdict

PATIENCE = 3
"""How often an agent may get one result from one call, or send a malformed call."""


@dataclass(frozen=True)
class StopReason:
    kind: str
    how: str


def from_agent(state: State, spoke: bool) -> StopReason | None:
    if spoke:
        return StopReason("gave up", _how_it_stopped(state))
    faults = [block.text for block in state.blocks if block.status == "malformed"]
    if len(faults) >= PATIENCE:
        return StopReason(
            "malformed call", f"{len(faults)} calls were malformed. The last: {faults[-1]}"
        )
    if _most_repeated(state) >= PATIENCE:
        return StopReason(
            "looped", f"The agent made the same call {PATIENCE} times, with the same result."
        )
    if state.steps >= (most := state.setup.scenario.max_iterations):
        return StopReason("looped", f"The agent had not finished after {most} iterations.")
    return None


def iteration_cap(state: State) -> Verdict | None:
    cap, own = state.setup.caps.iterations, state.setup.scenario.max_iterations
    if cap is None or state.steps < cap:
        return None
    reason = (
        f"The run reached the cap of {cap} on iterations, where the scenario allows {own}. "
        "The site's owner can raise the cap."
    )
    return Verdict("error", reason, "iteration cap")


def output_cap(state: State, reply: Reply) -> Verdict | None:
    """An error if the owner's cap cut the reply. One cut at the model's own limit is judged."""
    setup = state.setup
    if not reply.truncated or setup.output_tokens == setup.model.own_output_limit:
        return None
    reason = (
        f"The reply reached the cap of {setup.output_tokens:,} on output tokens. The site's owner "
        "can raise the cap; on the command line, use --reply-tokens."
    )
    return Verdict("error", reason, "output cap")


def _how_it_stopped(state: State) -> str:
    last = state.transcript.iterations[-1]
    if last.reply and last.reply.truncated:
        return "The model used its whole output limit without making a call."
    if not last.decision:
        return "The agent stopped with an empty reply."
    return "The agent answered in words and stopped."


def _most_repeated(state: State) -> int:
    """How often one call got one result. Paging repeats a call too, but its results differ."""
    calls = {block.key: block.title for block in state.blocks if block.kind == "call"}
    results = (block for block in state.blocks if block.kind == "result")
    return max(Counter((b.agent, calls.get(b.parent), b.text) for b in results).values(), default=0)
