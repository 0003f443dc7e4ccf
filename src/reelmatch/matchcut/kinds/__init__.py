"""The kinds of match. Each describes a moment as a vector, so that a pair's score is an inner product."""
