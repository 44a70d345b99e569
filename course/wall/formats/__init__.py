"""Read other agents' logs as transcripts, and write transcripts as logs."""
