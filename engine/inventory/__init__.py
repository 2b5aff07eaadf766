"""What a member keeps: agents, tools and files."""
