"""The folder that holds what was learned about films, and what the user decided."""
