"""The web process: its server, page threads, static files, middleware and error pages."""
