"""An agent's picture, wherever it is shown and not edited."""
