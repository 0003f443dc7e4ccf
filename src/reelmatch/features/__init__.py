"""Turn pictures and sound into arrays."""
