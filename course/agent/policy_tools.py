"""The tools that a policy adds to an agent's own."""

from course.agent.scenario import Context, Tool, ToolError
from course.lib.errors import unknown
from course.wall.policy import Policy


def supplied_by(policy: Policy) -> tuple[Tool, ...]:
    return (RECALL,) if policy.offers_recall else ()


def _results(context: Context) -> dict[str, str]:
    return {block.key: block.text for block in context.blocks if block.kind == "result"}


def _recall(context: Context, id: str) -> str:
    if id not in (results := _results(context)):
        raise ToolError(unknown("id", id, results))
    return results[id]


RECALL = Tool(
    "recall",
    "Read a masked result again.",
    {"id": {"type": "string", "description": "The id shown in its place."}},
    _recall,
    takes_context=True,
    applies=lambda context: bool(_results(context)),
    choices=lambda context: {"id": list(_results(context))},
)
