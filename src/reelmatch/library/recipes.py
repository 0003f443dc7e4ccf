"""Name a stored feature after everything that it rests on, so that it is never served stale."""

import hashlib


def named(feature: str, *ingredients: object) -> str:
    """`ingredients` are plain values whose `repr` is whole and stable: no arrays."""
    return f"{feature}-{hashlib.sha256(repr(ingredients).encode()).hexdigest()[:20]}"
