"""Fitted models, and their three shapes: trees, rule lists and linear models, held as arrays."""
