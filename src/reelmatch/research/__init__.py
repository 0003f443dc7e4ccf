"""The two papers' data sets, training, metrics and tables."""
