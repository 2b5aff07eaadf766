"""What a model is given of a file that is attached to its task."""
