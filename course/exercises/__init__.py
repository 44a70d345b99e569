"""Worksheets: drafts and submissions."""
