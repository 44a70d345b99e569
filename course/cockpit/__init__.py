"""Stored transcripts, who may see them, and their instruments."""
