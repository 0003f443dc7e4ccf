"""Lay shots under lines of narration, on arrays alone."""
