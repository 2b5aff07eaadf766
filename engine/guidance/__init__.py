"""Help for a small model: what is looked up for it, which replies it may give, and which are sent back."""
