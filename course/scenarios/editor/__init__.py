"""A planner briefs an editor, who needs element ids that the planner does not."""
