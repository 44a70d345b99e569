"""A lesson presented as slides."""
