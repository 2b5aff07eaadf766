"""The `loopglass` command."""
