"""The `leanwall` command."""
