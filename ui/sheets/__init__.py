"""Running an agent over a sheet: its page, and reading and writing its files."""
