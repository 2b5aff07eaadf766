"""Starting, forking, following and finding a member's runs."""
