"""The compiled course, kept in step with its files."""
