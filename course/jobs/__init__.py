"""Durable background work. The only place that imports the job engine."""
