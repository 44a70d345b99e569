"""A lesson as slides: alone, presented to a room, and followed from it."""
