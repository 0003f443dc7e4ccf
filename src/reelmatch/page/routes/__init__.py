"""The page's requests, a module for each view. Each translates JSON to calls and back."""
