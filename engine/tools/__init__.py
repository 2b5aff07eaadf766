"""Setting tools up and calling them. The tools themselves are in `tool_library`."""
