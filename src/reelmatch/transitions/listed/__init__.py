"""Readers for the formats that a shot list comes in. Each has `read(path, film) -> CutList`."""
