"""The Studio around the editor: which agent and run are on show, Run and Save."""
