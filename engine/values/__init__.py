"""The plain values that events and tools are made of."""
