"""The pages of the assistants, which draft an agent, trace a wrong answer and look for a better agent."""
