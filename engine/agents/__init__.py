"""An agent as data: its file, its references, its default limits and its team."""
