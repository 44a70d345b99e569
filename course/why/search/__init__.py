"""The search for the text that a decision turns on. It is plain Python, with no Django."""
