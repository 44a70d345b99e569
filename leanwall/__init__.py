"""Leanwall's public Python surface: the wall builder, and what a scenario is made of.

Importing it starts no Django and loads no model.
"""

from course.agent.scenario import Agent, Dial, Result, Scenario, Tool, ToolError
from course.wall.assemble import assemble
from course.wall.blocks import Block, Wall
from course.wall.budget import BudgetError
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
]
