"""An agent as a plain Python program. `parts` holds the code, and the rest chooses from it and fills it in."""
