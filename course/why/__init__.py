"""Asking a model for one decision again: the fork of a log, and "Why?"."""
