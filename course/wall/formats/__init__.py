"""Other agents' logs as transcripts, and any transcript as a log."""
