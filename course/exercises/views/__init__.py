"""Doing exercises, and grading them."""
