"""Align two sequences, on arrays alone."""
