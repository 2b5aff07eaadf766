"""The set to tune on. The firm and its customers are fiction, and a language model wrote it all."""
