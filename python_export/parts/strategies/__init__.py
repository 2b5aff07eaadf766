"""Each strategy is a function with its id for a name. It takes the agent, the task, and its options by keyword."""
