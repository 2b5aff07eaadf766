"""How a packet is sent to each kind of model."""
