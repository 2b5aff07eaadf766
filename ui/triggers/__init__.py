"""The parts of the Use tab for links, schedules and webhooks."""
