"""The agent loop, what a scenario is, and the gateway to the models."""
