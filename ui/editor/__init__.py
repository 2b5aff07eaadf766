"""What the editor in the browser asks of the server."""
