"""Leanwall. Private: the public Python surface is the `leanwall` module."""
