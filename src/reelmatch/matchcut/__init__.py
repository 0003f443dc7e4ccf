"""Score and rank pairs of shots, on arrays alone."""
