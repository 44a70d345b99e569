"""Experiments on a learner's own task: the task editor and the two-by-two."""
