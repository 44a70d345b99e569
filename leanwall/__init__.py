"""Leanwall's public Python surface: the wall builder, its adapters, and the parts of a scenario.

It imports neither Django nor litellm, and loads no model.
"""

from course.agent.scenario import Agent, Dial, Result, Scenario, Tool, ToolError
from course.wall.assemble import assemble
from course.wall.blocks import Block, Wall
from course.wall.budget import BudgetError
from course.wall.log_files import read_log
from course.wall.messages.joining import to_request
from course.wall.messages.splitting import from_messages
from course.wall.policy import Policy
from course.wall.transcript import Need, Transcript, Verdict

__all__ = [
    "Agent",
    "Block",
    "BudgetError",
    "Dial",
    "Need",
    "Policy",
    "Result",
    "Scenario",
    "Tool",
    "ToolError",
    "Transcript",
    "Verdict",
    "Wall",
    "assemble",
    "from_messages",
    "read_log",
    "to_request",
]
