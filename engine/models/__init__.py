"""The back ends. Each turns a packet into one streamed reply."""
