"""Fetch, compile and run networks."""
