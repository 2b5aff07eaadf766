"""Running an agent on each row of a sheet."""
