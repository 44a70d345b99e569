"""Server-sent events: telling open pages that something changed."""
