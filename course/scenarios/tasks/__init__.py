"""Task files: scenarios that are written as data, with no Python but an optional tool."""
