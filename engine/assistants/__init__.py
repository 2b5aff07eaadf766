"""Loopglass's own assistants, which draft, correct and improve agents. They propose, and never save an agent."""
