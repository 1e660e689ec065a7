"""Estimators that grow one tree and estimate its probabilities in Python."""
