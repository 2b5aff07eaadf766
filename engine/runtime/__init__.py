"""What `Run` does with each call: replay, limits, approval and pauses."""
