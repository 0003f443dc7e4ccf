"""Fetch, compile and run networks."""

ENCODER = "siglip2-base-224-2"
"""Part of the name of every compiled tower and stored embedding. It changes whenever the graphs do."""
