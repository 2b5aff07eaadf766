"""Agents, runs and their storage. Knows nothing of pages."""
