"""Taking things out of Loopglass, and bringing them in."""
