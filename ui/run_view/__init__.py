"""Turns the events of a run into patches, which the browser only has to draw."""
