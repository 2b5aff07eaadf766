"""The form that edits an agent."""
