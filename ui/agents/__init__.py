"""The Agents page's parts."""
