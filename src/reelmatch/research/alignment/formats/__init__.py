"""Readers of data sets. Each gives examples whose clips and texts are yet to be encoded."""
