"""Lesson files to lessons, slides and problems."""
