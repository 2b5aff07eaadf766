"""The Tests page's parts."""
