"""Backups, which also carry a course between SQLite and PostgreSQL."""
