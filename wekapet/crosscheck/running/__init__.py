"""Runs the candidate and the reference model on the same folds, and holds their answers."""
