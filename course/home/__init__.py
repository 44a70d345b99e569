"""The course cockpit, and what spans every app."""
