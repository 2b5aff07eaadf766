"""Finding passages in documents, by keywords and by meaning."""
