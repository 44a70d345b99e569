"""Blocks, walls, transcripts and the meter. This package uses no Django and calls no model."""
