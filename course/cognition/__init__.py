"""A background service that reads a class's work, leaves thoughts, and watches its own thinking."""
