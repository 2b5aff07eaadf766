"""The Library's parts."""
