"""Exercises: drafts, submissions, deadlines and grading."""
