"""A background service that reads a class's work, records thoughts, and reviews its own."""
