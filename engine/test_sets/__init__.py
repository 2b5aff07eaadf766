"""Test sets: cases, running them in batches, and what the results mean."""
