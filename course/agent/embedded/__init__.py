"""A small model that runs on this machine: fetching it, converting it and serving it."""
