"""One file for each screen. Layout only."""
