"""An OpenAI-compatible address for a person's own agent, and the runs that its calls make."""
