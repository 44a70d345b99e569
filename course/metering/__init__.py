"""Which models may be used, the caps on using them, and the one metered model call."""
