"""The Settings page's parts."""
