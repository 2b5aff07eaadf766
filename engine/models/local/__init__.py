"""A model on this computer: choosing weights, fetching them, and serving them with llama.cpp."""
