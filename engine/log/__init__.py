"""A run's log, and what can be read from one with no store."""
