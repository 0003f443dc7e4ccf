"""Read any text into lines."""
