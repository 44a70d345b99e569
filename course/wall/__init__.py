"""Blocks, walls, transcripts and the meter. Plain Python: no Django, and no model."""
