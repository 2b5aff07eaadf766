"""Where a person steps into a run."""
