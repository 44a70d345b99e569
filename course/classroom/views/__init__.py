"""Signing in, joining a class, and looking after its people."""
