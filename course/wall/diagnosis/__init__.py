"""Find what drowned an agent, and the policy rules that would have helped. No model is called."""
