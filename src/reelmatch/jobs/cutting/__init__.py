"""The parts of the match-cut job: they join the library to the methods in `matchcut`."""
