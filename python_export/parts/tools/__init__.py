"""Each tool is a function with its id for a name. It takes its settings by position, and its arguments by keyword."""
