"""What the owner has set up: keys, models, connections, caps and a class's rules."""
