"""Telling an open cockpit that its transcript has grown."""

from uuid import UUID


def topic_of(transcript_id: UUID | str) -> str:
    """Whoever adds to a person's own agent's transcript publishes this topic."""
    return f"transcript.{transcript_id}"
