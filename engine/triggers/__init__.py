"""What starts an agent without its owner: a link for colleagues, a schedule or a webhook."""
